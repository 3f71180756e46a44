from support.courses import TOY, WRONG_SHARES, feedback, grade, invoke, solved, submit


def test_feedback_and_the_report_can_be_read_on_a_phone(page, toy):
    submit(toy, "sample", solved(toy, shares=WRONG_SHARES))
    grade(toy)
    invoke(toy, "report", TOY)
    page.set_viewport_size({"width": 390, "height": 800})
    for html in feedback(toy, "sample"), (toy.root / "reports" / f"{TOY}.html").read_text(encoding="utf-8"):
        page.set_content(html)
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        assert page.locator("td").first.bounding_box()["width"] >= 80
