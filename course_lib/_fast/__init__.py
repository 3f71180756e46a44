"""The fast paths. Each gives the results of the plain code that opens a public module, and is tested against it.

- `ngrams` counts for `features`.
- `folds` cross-validates for `validation` and `study` without counting again in each round.
- `lbfgs` finds the lowest loss for `logistic_regression` in far fewer steps than gradient descent.
- `resampling` draws the resamples of `significance` as counts.
"""
