"""Written answers out to markers in spreadsheets, and their marks back."""
