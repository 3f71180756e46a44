"""What scikit-learn expects of an estimator, without importing scikit-learn until it asks."""

import copy
import inspect
from typing import Any, Self

import numpy as np

from course_lib._inputs import labels_for


class NotFittedError(ValueError, AttributeError):
    """An estimator was used before `fit`. It has the same bases as scikit-learn's error of that name."""


class Estimator:
    """A subclass is a dataclass of its settings, and keeps what `fit` learns under names that end in `_`.

    It is declared with `eq=False, repr=False`, so that it stays hashable and shows only the settings that were changed.
    """

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Return the constructor's arguments by name."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def set_params(self, **params: Any) -> Self:
        """Change the constructor's arguments. Fit again afterwards."""
        known = self.get_params()
        if unknown := sorted(params.keys() - known.keys()):
            raise ValueError(f"{type(self).__name__} has no parameter {unknown[0]!r}. It has: {', '.join(known)}.")
        for name, value in params.items():
            setattr(self, name, value)
        return self

    def __repr__(self) -> str:
        defaults = inspect.signature(type(self)).parameters
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params(deep=False).items()
            if repr(value) != repr(defaults[name].default)
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __sklearn_is_fitted__(self) -> bool:
        return any(name.endswith("_") for name in vars(self))

    def _check_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            raise NotFittedError(f"This {type(self).__name__} is not fitted yet. Call fit with training data first.")


class TextTransformer(Estimator):
    """An estimator that turns a list of texts into a matrix."""

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import InputTags, Tags, TargetTags, TransformerTags

        takes, gives = InputTags(string=True, two_d_array=False), TransformerTags(preserves_dtype=[])
        return Tags(None, TargetTags(required=False), input_tags=takes, transformer_tags=gives)


class Classifier(Estimator):
    """An estimator that predicts one of `classes_` for each row of a matrix."""

    classes_: np.ndarray
    n_features_in_: int

    def predict(self, X: Any) -> np.ndarray:
        """Return the predicted class of each row."""
        raise NotImplementedError

    def score(self, X: Any, y: Any) -> float:
        """Return the accuracy: the share of rows whose predicted class is their label."""
        predicted = self.predict(X)
        return float(np.mean(predicted == labels_for(len(predicted), y)))

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        takes = InputTags(sparse=True)
        return Tags("classifier", TargetTags(required=True), input_tags=takes, classifier_tags=ClassifierTags())


def fresh(estimator: Any, name: str, *methods: str) -> Any:
    """Return a copy with the same settings, once sure that it has the methods named."""
    if isinstance(estimator, type):
        raise TypeError(f"{name} must be an object, not a class. Add brackets: {estimator.__name__}().")
    for method in methods:
        if not hasattr(estimator, method):
            raise TypeError(f"{name} must have a {method} method, and {estimator!r:.40} has none.")
    if isinstance(estimator, Estimator):
        return type(estimator)(**estimator.get_params(deep=False))
    return estimator.__sklearn_clone__() if hasattr(estimator, "__sklearn_clone__") else copy.deepcopy(estimator)
