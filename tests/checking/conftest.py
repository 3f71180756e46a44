import shutil
from typing import NamedTuple

import pytest
from jupyter_client.manager import start_new_kernel
from support.courses import TOY, invoke

from bayescamp.course import Course


class Shown(NamedTuple):
    text: str
    html: str
    outputs: int


@pytest.fixture(scope="module")
def _kernel(_toy_original, tmp_path_factory):
    course = Course(shutil.copytree(_toy_original.root, tmp_path_factory.mktemp("kernel") / "course"))
    with course.config_file.open("a", encoding="utf-8") as config:
        config.write("c.Bayescamp.cell_seconds = 1\n")
    assert invoke(course, "build")[0] == 0
    manager, client = start_new_kernel(cwd=str(course.handout(TOY).parent), startup_timeout=120)
    yield client
    client.stop_channels()
    manager.shutdown_kernel(now=True)


@pytest.fixture
def cells(_kernel):
    """Runs cells in a real kernel with no variables, in the toy lesson of a course that allows an answer one second.

    Returns what the last cell showed.
    """

    def run(*sources):
        for source in sources:
            messages = []
            _kernel.execute_interactive(source, output_hook=messages.append, timeout=120, stop_on_error=False)
        found = [one["content"] for one in messages if one["msg_type"] not in ("status", "execute_input")]
        text = [
            one.get("data", {}).get("text/plain") or one.get("text") or "\n".join(one["traceback"]) for one in found
        ]
        return Shown("\n".join(text), "".join(one.get("data", {}).get("text/html", "") for one in found), len(found))

    run("%reset -f", "from course_lib import check, needs, progress")
    return run
