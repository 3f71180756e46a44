"""A term's work around grading: who is in the class, what they handed in, marks, deadlines and exports."""
