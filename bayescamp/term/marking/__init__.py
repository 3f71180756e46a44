"""Points that a person gives: marks for written answers, by way of spreadsheets, and adjustments."""
