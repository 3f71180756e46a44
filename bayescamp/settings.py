"""The nbgrader settings that every course shares, kept here so that a course's own file can stay as it is."""

from pathlib import Path
from typing import Any


def configure(c: Any, config_file: str) -> None:
    """Set up nbgrader's configuration `c` for the course whose `nbgrader_config.py` is `config_file`."""
    # These import nbgrader, which `award` must not wait for.
    from nbgrader.converters import GenerateFeedback, GenerateSolution
    from nbgrader.exchange import ExchangeFactory

    from bayescamp.authoring.lessons.student_version import WithholdFiles, preprocessors, with_ours
    from bayescamp.pages.stock_feedback import HideSecrets
    from bayescamp.term.exchange import ReleaseCurrentFeedback, ReleaseProvedLesson

    c.CourseDirectory.root = str(Path(config_file).resolve().parent)
    c.CourseDirectory.source_directory = "solutions"
    c.CourseDirectory.release_directory = "notebooks"
    c.GenerateAssignment.preprocessors = preprocessors()
    c.GenerateSolution.preprocessors = with_ours(GenerateSolution)
    c.GenerateFeedback.preprocessors = [HideSecrets, WithholdFiles, *with_ours(GenerateFeedback)]
    # These two change nbgrader's defaults, because a setting here would override a hub's own choice of exchange.
    ExchangeFactory.release_assignment.default_value = ReleaseProvedLesson
    ExchangeFactory.release_feedback.default_value = ReleaseCurrentFeedback
    c.ClearSolutions.text_stub = "*Double-click this cell and replace this line with your answer.*"
    c.Execute.timeout = 90  # seconds a cell; the open exercise may take 60
    # nbgrader gives 0 to a cell that writes to stderr, even a warning from a right answer.
    c.IgnorePattern.enabled = True
    c.IgnorePattern.pattern = r"[\s\S]"
