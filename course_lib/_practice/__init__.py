"""`practice`: problems to work by hand, drawn from the pools that `bayescamp build` compiles from pencil questions."""
