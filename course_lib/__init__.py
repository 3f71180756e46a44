"""The reference library of the Bayescamp course."""
