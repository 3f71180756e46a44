"""What all kinds of exercise share: how a course's `autograde_tests/` are declared, loaded, proved and awarded."""
