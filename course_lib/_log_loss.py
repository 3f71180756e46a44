"""Only for courses made by earlier releases, whose own copies of lesson 05's declarations import these names."""

from course_lib.logistic_regression import _log_probabilities, _Objective

LogLoss, log_probabilities = _Objective, _log_probabilities
