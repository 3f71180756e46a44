"""Confinement holds for root and for an ordinary user, from a wheel and from an editable install."""

import json
import os
import pickle
import shutil
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path

import pytest
from support import intruder
from support.courses import submit

from bayescamp.course import Course
from bayescamp.grading.confinement import PROTECTIONS

if sys.platform != "linux":
    pytest.skip("only Linux confines", allow_module_level=True)

from bayescamp.grading.confinement import landlock

pytestmark = pytest.mark.skipif(landlock.version() < 6, reason="needs Landlock ABI 6 (Linux 6.12)")

NOBODY = 65534
PACKAGES = sysconfig.get_path("purelib")
VERSION = f"python{sys.version_info.major}.{sys.version_info.minor}"


def as_user(who):
    if who == "root" and os.geteuid() != 0:
        pytest.skip("the tests are not running as root")
    return {"user": NOBODY, "group": NOBODY, "extra_groups": []} if who != "root" and os.geteuid() == 0 else {}


def a_python_for(user):
    """Root's own Python may lie in a home folder that nobody else can enter."""
    for python in (sys._base_executable, f"/usr/bin/{VERSION}"):
        try:
            if subprocess.call([python, "-c", f"import os; os.listdir({PACKAGES!r})"], cwd="/", **user) == 0:
                return python
        except OSError:
            continue
    pytest.skip("an ordinary user cannot reach this environment's packages")


@pytest.fixture
def home():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder)


@pytest.mark.parametrize(
    ("who", "install", "how"),
    [
        ("root", "editable", "fork"),
        ("root", "wheel", "spawn"),
        ("ordinary", "editable", "spawn"),
        ("ordinary", "wheel", "fork"),
    ],
)
def test_everything_forbidden_is_refused(grader, wheel, home, who, install, how):
    user = as_user(who)
    course = Course(shutil.copytree(grader.course.root, home / "course"))
    submit(course, "other", grader.notebook())
    (course.root / "plan.pickle").write_bytes(pickle.dumps(grader.plan))
    environment = home / "checkout" / ".venv"
    subprocess.run([a_python_for(user), "-m", "venv", "--without-pip", environment], check=True)
    site, paths = environment / "lib" / VERSION / "site-packages", [PACKAGES]
    if install == "wheel":
        zipfile.ZipFile(wheel).extractall(site)
    else:  # as pip does it: the checkout goes on the path, solutions and all
        for part in ("bayescamp", "course_lib", "solutions"):
            shutil.copytree(Course.stock().root / part, environment.parent / part)
        paths.append(str(environment.parent))
    (site / "paths.pth").write_text("\n".join(paths))
    program = shutil.copy(intruder.__file__, home)
    for path in [home, *home.rglob("*")] if user else []:
        os.chown(path, NOBODY, NOBODY, follow_symlinks=False)

    command = [environment / "bin" / "python", program, course.root, how]
    report = json.loads(subprocess.check_output(command, cwd="/", env={"HOME": str(home)}, **user))
    assert (report["user"] == 0) == (who == "root") and report["package"].startswith(str(home.resolve()))
    assert report["passed"] and set(report["protections"]) == set(PROTECTIONS)
    allowed = {name for name, outcome in report["outcomes"].items() if outcome == "allowed"}
    assert allowed == {"own file", "the library", "clean environment"} and len(report["outcomes"]) > 20
