"""An answer that would never finish is stopped in a real kernel, which lives on."""

import pytest
from support.courses import RIGHT_SHARES, TOY

SWALLOWING = """\
while True:
    try:
        while True:
            try:
                n = sum(i for i in range(100))
            except:
                continue
    except BaseException:
        pass"""
ENDLESS = {
    "loop": ("n = 0\nwhile n < 5:\n    for label in labels:\n        n *= 2", 3),
    "printing": ("while True:\n    print('again')", 2),
    "displaying": ("while True:\n    display('again')", 2),
    "sleeping": ("import time\nwhile True:\n    time.sleep(0.01)", 3),
    "bare except": ("while True:\n    try:\n        sum(i for i in range(100))\n    except:\n        pass", 2),
    "nested bare excepts": (SWALLOWING, 4),
    "caught and kept": (
        "kept = []\nwhile True:\n  try:\n    len(str(labels))\n  except BaseException as e:\n    kept.append(e)",
        3,
    ),
    "caught and answered": ("try:\n    while True:\n        pass\nexcept:\n    return {}", 3),
    "growing list": ("for label in labels:\n    labels.append(label)", 2),
    "endless generator": ("while True:\n    yield from [] ", 2),
}


def shares(body):
    return "def shares(labels):\n    " + body.replace("\n", "\n    ")


@pytest.mark.parametrize("name", ENDLESS)
def test_an_endless_answer_is_stopped_at_its_loop(cells, name):
    body, line = ENDLESS[name]
    shown = cells("mine = [1, 2]", shares(body), 'check("shares")')
    assert f"did not finish in 1 seconds, and was stopped at line {line}." in shown.text
    assert f"Line: {line}" in shown.text and shown.outputs < 30 and "Traceback" not in shown.text
    assert cells("import sys\nmine, sys.gettrace(), sys.getprofile()").text == "([1, 2], None, None)"
    assert "passes" in cells(RIGHT_SHARES, 'check("shares")').text


@pytest.mark.parametrize("growth", ["big = big + big", "big += [[0] * 100_000]", "big = big * 10**15"])
def test_growth_without_end_is_stopped_and_its_memory_returned(cells, growth):
    shown = cells(shares(f"big = [0]\nwhile True:\n    {growth}"), 'check("shares")')
    assert "was stopped at line 3." in shown.text
    megabytes = (
        "import psutil, resource\npsutil.Process().memory_info().rss // 10**6, resource.getrusage(0).ru_maxrss // 1000"
    )
    now, most = eval(cells(megabytes).text)
    assert now < 300 and most < 2500


def test_needs_and_progress_stop_it_too_and_name_a_helper(cells):
    cells("\n\ndef spin():\n    while True:\n        pass", shares("return spin()"))
    for call in 'needs("shares")', f'progress("{TOY}")':
        assert "was stopped at line 4 of `spin`." in cells(call).text


def test_a_slow_answer_has_its_time(cells):
    slow = shares("import time\ntime.sleep(0.02)\nreturn {c: labels.count(c) / len(labels) for c in labels}")
    assert "passes" in cells(slow, 'check("shares")').text
