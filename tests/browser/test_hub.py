"""The recipe in docs/jupyterhub.md, with its own settings, on one machine: a student's JupyterLab and a marker's."""

import csv
import re

from nbgrader.utils import get_username
from support.courses import RIGHT_SHARES, TOY, WRONG_SHARES, auto_scores, invoke, run

from bayescamp import files
from bayescamp.course import CONFIG, Course

STUDENT = get_username()  # the exchange knows a student by their account
HINT = "Those are counts."
ANSWER, COMMENT = "Its prior is larger.", "Say when the words outweigh it."
OTHER_ANSWERS = {
    "def surplus": "def surplus(text, other):\n    return len(tokenize(text)) - len(tokenize(other))",
    "p_double =": "p_double, outcomes = 1 / 6, 36",
}


def test_a_lesson_goes_out_is_validated_handed_in_graded_marked_and_returned(toy, lab, page, tmp_path, monkeypatch):
    follow_the_recipe(toy, tmp_path, monkeypatch)
    run("nbgrader", "release_assignment", TOY, cwd=toy.root)

    home = tmp_path / "student"
    students_lab = lab(home, "jupyterlab", "--allow-root")
    page.goto(f"{students_lab}/lab?token=test")
    fetch_and_open(page)
    for stub, source in {"def shares": WRONG_SHARES, **OTHER_ANSWERS}.items():
        write(page, stub, source)
    page.locator(".jp-RenderedMarkdown", has_text="Double-click this cell").dblclick()
    write(page, "Double-click this cell", ANSWER)
    report = validate(page, tmp_path / "validate-failed.png")
    assert 'check("shares")' in report and HINT in report
    assert "Success" not in report and 'check("surplus")' not in report and "Traceback" not in report

    page.get_by_role("tab", name="Assignments").click()
    page.get_by_role("button", name="Submit", exact=True).click()
    page.locator("#submitted_assignments_list").get_by_text(TOY).wait_for()

    page.get_by_role("tab", name=f"{TOY}.ipynb").click()  # mended too late: the wrong answer is the one handed in
    write(page, "def shares", RIGHT_SHARES)
    assert "Success!" in validate(page, tmp_path / "validate-passed.png")

    run("nbgrader", "collect", TOY, "--update", cwd=toy.root)
    arrived = toy.root / "submitted" / STUDENT / TOY / "checks.json"
    assert arrived.read_bytes() == toy.handout(TOY).with_name("checks.json").read_bytes()
    run("bayescamp", "grade", TOY, "--jobs", 1, cwd=toy.root)
    assert auto_scores(toy, STUDENT) == {"shares_test": 0, "surplus_test": 2, "dice_test": 1, "why": None}

    markers_lab = lab(tmp_path, "jupyterlab", "--allow-root")
    page.goto(f"{markers_lab}/lab?token=test")
    form = open_submission(page)
    for cell, score in {"shares_test": 0, "surplus_test": 2, "dice_test": 1}.items():
        form.locator(f"#{cell}[placeholder='{score}']").wait_for()
    assert HINT in outputs(form, "shares_test") and "passes" in outputs(form, "surplus_test")
    form.get_by_text(ANSWER).wait_for()
    form.locator("#shares_test").evaluate("score => score.scrollIntoView({block: 'center'})")
    page.screenshot(path=tmp_path / "formgrader.png")
    enter(page, form.locator("#why.needs_manual_grade"), "1.5", "grade")  # each is ready once it has this attribute
    enter(page, form.locator("#why-comment[placeholder]"), COMMENT, "comment")
    page.screenshot(path=tmp_path / "marked.png")

    assert invoke(toy, "export", "--out", tmp_path / "grades.csv")[0] == 0
    (row,) = csv.DictReader((tmp_path / "grades.csv").read_text(encoding="utf-8-sig").splitlines())
    assert (row["student_id"], float(row["score"]), row["status"]) == (STUDENT, 4.5, "graded")

    page.goto(f"{markers_lab}/formgrader")
    page.locator("td.release-feedback a").click()
    page.get_by_text("Successfully released feedback").wait_for()
    page.goto(f"{students_lab}/lab?token=test&reset")
    choose(page, "Assignment List")
    page.get_by_role("button", name="Fetch Feedback").click()
    page.get_by_text("view feedback").wait_for()
    (returned,) = (home / TOY / "feedback").glob("*/*.html")
    assert COMMENT in returned.read_text(encoding="utf-8")


def follow_the_recipe(course, home, monkeypatch):
    """Write the settings that everyone shares, and the instructor's own."""
    recipe = (Course.stock().root / "docs" / "jupyterhub.md").read_text(encoding="utf-8")
    shared, _, own = re.findall(r"```python\n(.*?)```", recipe, re.DOTALL)
    (home / "exchange").mkdir()
    files.write(home / "etc" / CONFIG, shared.replace("/srv/nbgrader", str(home)))
    files.write(home / ".jupyter" / CONFIG, own.replace("/home/instructor/my-course", str(course.root)))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(home / "etc"))
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(home / ".jupyter"))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(home / ".data"))


def choose(page, item):
    page.locator(".jp-Launcher").wait_for()
    page.get_by_role("menuitem", name="Nbgrader").click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def fetch_and_open(page):
    choose(page, "Assignment List")
    page.get_by_role("button", name="Fetch", exact=True).click()
    fetched = page.locator("#fetched_assignments_list")
    fetched.get_by_text(TOY, exact=True).first.click()
    fetched.get_by_text(TOY, exact=True).nth(1).click()
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()


def write(page, old, source):
    page.locator(".jp-Cell .cm-content", has_text=old).first.click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(source)


def validate(page, picture):
    """Save, press Validate, and return what its dialogue says."""
    with page.expect_response(lambda reply: reply.request.method == "POST" and "/checkpoints" in reply.url):
        page.keyboard.press("Control+s")  # which ends by making a checkpoint
    page.locator(".jp-NotebookPanel-toolbar").get_by_text("Validate", exact=True).click()
    report = page.locator("#validation-message").inner_text()
    page.screenshot(path=picture)
    page.locator(".jp-Dialog .jp-mod-accept").click()
    return report


def open_submission(page):
    choose(page, "Formgrader")
    form = page.frame_locator("iframe:visible")
    form.get_by_role("link", name="Manual Grading").click()
    form.locator(f"td a[href$='/gradebook/{TOY}']").click()
    form.locator(f"td a[href$='/gradebook/{TOY}/{TOY}']").click()
    form.get_by_role("link", name="Submission #1").click()
    return form


def outputs(form, cell):
    return " ".join(form.locator(f".cell:has(#{cell}) .output_area").all_inner_texts())


def enter(page, field, text, kind):
    """Fill in a field of the formgrader, and wait until it is saved."""
    field = field.element_handle()
    with page.expect_response(lambda reply: reply.request.method == "PUT" and f"/api/{kind}/" in reply.url) as saved:
        field.fill(text)
        field.evaluate("field => field.blur()")
    assert saved.value.ok
