import re

from nbformat import v4
from support.courses import KERNEL, TOY, edit, solved

from bayescamp import files
from bayescamp.authoring.lessons.build import Lesson
from bayescamp.authoring.workspace import fill_workspace
from bayescamp.notebook_files import notebook_text


def cell(page, text):
    return page.locator(".jp-CodeCell:visible").filter(has=page.locator(".cm-content", has_text=text)).first


def run(page, text, source=None):
    cell(page, text).locator(".cm-content").click()
    if source:
        page.keyboard.press("Control+a")
        page.keyboard.insert_text(source)
    page.keyboard.press("Control+Enter")


def run_all(page):
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    page.get_by_role("menuitem", name="Run", exact=True).click()
    page.locator(".lm-Menu-item[data-command='runmenu:run-all']").click()
    cell(page, 'progress("').get_by_text("exercises pass.").wait_for()


def test_the_last_cell_judges_the_file_that_jupyterlab_saved(lab, page, tmp_path):
    address = lab(tmp_path, "bayescamp", "lab", "work")
    page.goto(f"{address}/?token=test")
    run_all(page)
    last = cell(page, 'progress("')
    run(page, "def count_matches", "def count_matches(tokens, words):\n    return sum(t in words for t in tokens)")
    cell(page, "def count_matches").locator(".cm-content").click()
    page.keyboard.press("Control+a")
    page.keyboard.insert_text("def count_matches(tokens, words):\n    return 0")  # and it is not run
    with page.expect_response(lambda reply: reply.request.method == "PUT" and "/api/contents/" in reply.url):
        page.keyboard.press("Control+s")
    run(page, 'progress("')
    last.get_by_text("wrong in the file: count_matches").wait_for()
    assert "00_start_here.ipynb is not ready" in last.inner_text() and "Blank: “Question" in last.inner_text()
    last.evaluate("cell => cell.scrollIntoView({block: 'end'})")


def test_a_mended_notebook_names_what_changed_and_links_to_the_old_one(lab, page, toy, tmp_path):
    files.write(tmp_path / "work" / fill_workspace(toy, tmp_path / "work"), notebook_text(solved(toy)))
    edit(toy.solution(TOY), "def surplus(text, other):", "def surplus(text, other):  # in tokens")
    Lesson.read(toy, TOY).write()
    page.goto(f"{lab(tmp_path, 'bayescamp', 'lab', 'work', '--course', toy.root)}/?token=test")
    page.get_by_text("Exercise 2 · a surplus of tokens: its starting code changed").wait_for()
    page.screenshot(path=tmp_path / "mended.png")
    page.locator("a[href*='/files/']", has_text="Your old notebook").click()
    page.get_by_role("tab", name=f"{TOY} (1).ipynb").wait_for()


def test_a_student_practises_with_boxes_and_without(lab, page, tmp_path):
    cells = [v4.new_code_cell('from course_lib import practice\npractice("folds")'), v4.new_code_cell("# my answer")]
    files.write(tmp_path / "work" / "mine.ipynb", v4.writes(v4.new_notebook(cells=cells, metadata=KERNEL)))
    page.goto(f"{lab(tmp_path, 'bayescamp', 'lab', 'work')}/lab/tree/mine.ipynb?token=test")
    page.get_by_text("Python 3 (ipykernel) | Idle").wait_for()
    run(page, "import practice")
    posed = cell(page, "import practice")
    boxes, button = posed.locator(".widget-text input"), posed.get_by_role("button", name="Check")
    button.wait_for()
    posed.get_by_text("documents into").first.wait_for()  # Markdown may be drawn after the boxes.
    documents, k = map(int, re.search(r"(\d+) documents into (\d+) folds", posed.inner_text()).groups())

    def answer(*values):
        for box, value in zip(boxes.all(), values, strict=True):
            box.fill(str(value))
        button.click()

    answer(documents // k, f"{documents} - {documents // k}", k - 1)
    posed.get_by_text("Hint.").wait_for()
    assert "2 of 3 values are right" in posed.inner_text() and not posed.get_by_text("1. ").first.is_visible()
    page.screenshot(path=tmp_path / "practice-wrong.png")
    answer(documents // k, documents - documents // k - 1, k - 1)
    posed.get_by_text("Every value is right.").wait_for()
    assert posed.get_by_text("1. ").first.is_visible()
    page.screenshot(path=tmp_path / "practice-right.png")
    run(page, "# my answer", f"practice.answer(smallest_fold={documents // k})")
    page.get_by_text("Right so far.").wait_for()


def test_a_student_fails_a_check_reads_the_hint_passes_and_moves_a_slider(lab, page, tmp_path):
    address = lab(tmp_path, "bayescamp", "lab", "work")
    page.goto(f"{address}/?token=test")  # opens the first lesson by itself
    run_all(page)
    assert "0 of 3 exercises pass" in cell(page, 'progress("').inner_text()

    check = cell(page, 'check("count_matches")')
    wrong = (
        "def count_matches(tokens, words):\n    found = [t for t in set(tokens) if t in words]\n    return len(found)"
    )
    run(page, "def count_matches", wrong)
    run(page, 'check("count_matches")')
    check.get_by_text("Hint.").wait_for()
    assert "Expected" in check.inner_text() and "Traceback" not in check.inner_text()
    check.evaluate("cell => cell.scrollIntoView({block: 'end'})")
    page.screenshot(path=tmp_path / "hint.png")
    assert "Line: 2" in check.inner_text() and "found = ['g" not in check.inner_text()
    check.get_by_text("Follow this call").click()
    assert "found = ['g" in check.inner_text()

    run(page, "def count_matches", "def count_matches(tokens, words):\n    return sum(t in words for t in tokens)")
    run(page, 'check("count_matches")')
    check.get_by_text("passes.").wait_for()

    page.goto(f"{address}/lab/tree/02_smoothing/02_smoothing.ipynb?reset")
    run_all(page)
    widget = page.locator(".jp-CodeCell:visible", has=page.locator(".noUi-handle")).last
    before = widget.locator(".widget-html img").get_attribute("src")
    widget.locator(".noUi-handle").press("ArrowLeft")
    image = widget.locator(".widget-html img").element_handle()
    page.wait_for_function("([image, old]) => !image.isConnected || image.src !== old", arg=[image, before])
    assert widget.locator(".widget-html img").get_attribute("src") != before
    widget.scroll_into_view_if_needed()
    page.screenshot(path=tmp_path / "slider.png")
