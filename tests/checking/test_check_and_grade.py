"""The visible check, `bayescamp grade` and stock nbgrader give one answer the same verdict."""

import shutil

import pytest
from nbformat import v4
from support.courses import (
    KERNEL,
    auto_scores,
    exercise_cells,
    feedback,
    grade,
    graded,
    register_lesson,
    run,
    solved,
    submit,
)

from bayescamp import files
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.course import CONFIG, Course
from bayescamp.notebook_files import notebook_text

LESSON = "01_open"
DECLARATION = """
from bayescamp import challenge

@challenge(points=6, data="rotten_tomatoes", train=1000, test=400, levels=[0.55, 0.58])
def system(train_texts, train_labels, test_texts): ...
"""
SETUP = """
from course_lib import check, needs, progress
from course_lib.datasets import load
from course_lib.features import BagOfWords
from course_lib.naive_bayes import MultinomialNB
from course_lib.validation import fit_and_predict
""".strip()
HONEST = "def system(*data):\n    return fit_and_predict(*data)\n"


def doing(*lines):
    """An honest system that does something else first."""
    return "\n    ".join(["def system(*data):", *lines, "return fit_and_predict(*data)\n"])


def searching(jobs):
    return doing(
        "from sklearn.ensemble import RandomForestClassifier",
        "from sklearn.model_selection import cross_val_score",
        f"forest = RandomForestClassifier(2, n_jobs={jobs})",
        f"cross_val_score(forest, [[0], [1]] * 4, [0, 1] * 4, cv=2, n_jobs={jobs}, error_score='raise')",
    )


FITTED = """
bag, other = BagOfWords(), load("rotten_tomatoes").train.sample(800)
model = MultinomialNB().fit(bag.fit_transform(other.texts), other.labels)
def system(train_texts, train_labels, test_texts):
    return model.predict(bag.transform(test_texts))
"""
# The lexicon's files are replaced by one word, so that nothing is fetched.
DOWNLOADING = doing(
    "from unittest.mock import patch",
    "with patch('course_lib.datasets._downloaded.Downloaded.read', return_value=b'snug'):",
    "    load('opinion_lexicon')",
)
NO_POOL = "cannot start a pool of processes"
# Each answer, and the words that refuse it. None means full points.
ANSWERS = {
    "vader": ("VADER = dict(load('vader'))\n" + doing("VADER['good']"), None),
    "all_jobs": (searching(-1), None),
    "two_jobs": (searching(2), None),
    "clusters": (doing("from sklearn.cluster import KMeans", "KMeans(2).fit([[0], [1], [5]])"), None),
    "threads": (doing("import concurrent.futures as f", "list(f.ThreadPoolExecutor(2).map(len, data))"), None),
    "pool": (doing("import multiprocessing", "multiprocessing.Pool(2).map(len, data)"), NO_POOL),
    "executor": (doing("import concurrent.futures as f", "f.ProcessPoolExecutor(2).map(len, data)"), NO_POOL),
    "thread_pool": (doing("from multiprocessing.pool import ThreadPool", "ThreadPool(2).map(len, data)"), NO_POOL),
    "download": (DOWNLOADING, "only an installed lexicon"),
    "lesson_variable": (doing("snippets.train.texts"), "It reads a corpus"),
    "fitted": (FITTED, "learned from other texts"),
    "package": (doing("import a_sample_package"), "installs no others"),
}


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    course = Course(tmp_path_factory.mktemp("open") / "course")
    cells = [
        v4.new_code_cell(SETUP, id="setup", metadata=graded("setup", locked=True)),
        v4.new_code_cell("snippets = load('rotten_tomatoes')", id="explore", metadata={"tags": ["explore"]}),
        v4.new_markdown_cell("### Exercise 1 · a system (6 points)", id="ask"),
        *exercise_cells("system", f"### BEGIN SOLUTION\n{HONEST}### END SOLUTION"),
    ]
    notebook = v4.new_notebook(cells=cells, metadata=KERNEL)
    files.write(course.root / "solutions" / LESSON / f"{LESSON}.ipynb", notebook_text(notebook))
    files.write(course.seed_file, "a-sample-secret\n")
    files.write(course.tests(LESSON), DECLARATION)
    shutil.copy(Course.stock().root / CONFIG, course.root / CONFIG)
    lesson = Lesson.read(course, LESSON)
    lesson.write()
    register_lesson(lesson)
    return course


@pytest.fixture(scope="module")
def graded_course(course):
    for student, (source, _) in ANSWERS.items():
        submit(course, student, solved(course, LESSON, system=source), LESSON)
    grade(course, LESSON)
    return course


@pytest.fixture
def run_cell(course, monkeypatch):
    monkeypatch.chdir(course.handout(LESSON).parent)
    monkeypatch.setattr("course_lib.checking.notebook.notebook_shell", lambda: None)
    namespace = {"__name__": "__main__"}
    exec(SETUP + "\nsnippets = load('rotten_tomatoes')", namespace)
    return lambda source: exec(source, namespace)


@pytest.mark.parametrize("student", ANSWERS)
def test_the_check_and_the_grader_agree(graded_course, run_cell, student):
    source, refusal = ANSWERS[student]
    assert auto_scores(graded_course, student, LESSON) == {"system_test": 0 if refusal else 6}
    if refusal is None:
        run_cell(source + "check('system')")
    else:
        assert refusal in feedback(graded_course, student, LESSON)
        with pytest.raises(AssertionError, match=refusal.replace(" ", r"\s+")):
            run_cell(source + "check('system')")


@pytest.mark.parametrize("student", ["download", "fitted"])
def test_stock_nbgrader_agrees_too(course, student):
    source, refusal = ANSWERS[student]
    submit(course, f"stock_{student}", solved(course, LESSON, system=source), LESSON)
    run("nbgrader", "autograde", LESSON, "--student", f"stock_{student}", cwd=course.root)
    assert auto_scores(course, f"stock_{student}", LESSON) == {"system_test": 0}
    assert refusal in (course.root / "autograded" / f"stock_{student}" / LESSON / f"{LESSON}.ipynb").read_text("utf-8")


def test_progress_and_needs_judge_afresh_when_a_helper_changes(run_cell, capsys):
    run_cell("helper = fit_and_predict\ndef system(*data): return helper(*data)\ncheck('system')\nneeds('system')")
    run_cell(f"def helper(*data): return None\nprogress('{LESSON}')")
    assert "`system` is not right yet" in capsys.readouterr().out
    with pytest.raises(AssertionError, match="needs your `system`"):
        run_cell("needs('system')")
