"""The course's pictures.

The general charts are here. Each lesson's own pictures are in a module named after its topic, and sliders and text
boxes are in `course_lib.plots.widgets`. Every chart returns a `Picture`, which shows itself at the end of a cell.
"""

from course_lib.plots._base import Picture
from course_lib.plots._charts import bars, curves, histogram

__all__ = ["Picture", "bars", "curves", "histogram"]
