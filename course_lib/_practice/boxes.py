"""A box for each value of a practice problem, and a button that marks them."""

from collections.abc import Callable, Mapping

import ipywidgets

from course_lib.checking.cards import Card, inline


def answer_boxes(blanks: Mapping[str, str], marked: Callable[[Mapping[str, object]], Card]) -> ipywidgets.VBox:
    boxes = {name: ipywidgets.Text(layout={"width": "12em", "flex": "none"}) for name in blanks}
    labels = [ipywidgets.HTML(inline(f"`{name}`: {remark}".removesuffix(": "))) for name, remark in blanks.items()]
    verdict, button = ipywidgets.HTML(), ipywidgets.Button(description="Check", button_style="primary")

    def check(_: object) -> None:
        verdict.value = marked({name: box.value for name, box in boxes.items()}).html

    button.on_click(check)
    return ipywidgets.VBox([*map(ipywidgets.HBox, zip(boxes.values(), labels)), button, verdict])
