"""Who is in the class: reading a roster, and telling when two ids mean the same student."""
