"""From an author's solutions and declarations to what students get."""
