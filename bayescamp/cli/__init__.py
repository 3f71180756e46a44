"""The `bayescamp` command. Each module reads arguments and prints; the work is done elsewhere."""

import sys

import typer

from bayescamp.cli import authoring, collecting, deadlines, exporting, grading, learning, marking, reporting
from bayescamp.cli.common import complain
from bayescamp.errors import CourseError

app = typer.Typer(
    help="A text-classification course, and a grader that names each mistake. Start with: bayescamp demo demo",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
# In the order of a term.
app.command()(grading.demo)
app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})(learning.lab)
app.command()(authoring.init)
app.command()(authoring.build)
app.command()(authoring.release)
app.command()(collecting.roster)
app.command()(deadlines.due)
app.command()(deadlines.extend)
app.command()(collecting.collect)
app.command()(grading.grade)
app.command()(reporting.report)
app.command()(deadlines.adjust)
app.command("return")(exporting.return_feedback)
app.command()(exporting.export)
app.add_typer(marking.mark, name="mark")


def main() -> None:
    # jsonschema would spend two seconds importing this, for a check that notebooks do not use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(errors="replace")  # a terminal that lacks a character is no reason to stop
    try:
        app(prog_name="bayescamp")
    except CourseError as error:
        complain(str(error))
        sys.exit(1)
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}." if error.filename else str(error))
        sys.exit(1)
