import runpy
from pathlib import Path

import pytest

SCRIPT = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "published.py"))


@pytest.mark.download
def test_naive_bayes_is_within_a_point_of_wang_and_manning_on_sentence_polarity():
    assert SCRIPT["wang_and_manning"]("sentence_polarity", 1).ours == pytest.approx(77.9, abs=1)


@pytest.mark.parametrize(("ours", "bar", "status"), [(79.1, 1, 0), (78.9, 1, 1), (81.1, 1, 1), (50, None, 0)])
def test_a_missed_bar_fails_the_benchmark(monkeypatch, capsys, ours, bar, status):
    results = [SCRIPT["Result"]("first", 80, ours, bar), SCRIPT["Result"]("second", 80, 80, 1)]
    monkeypatch.setitem(SCRIPT["main"].__globals__, "results", lambda full_ag_news: results)
    monkeypatch.setattr("sys.argv", ["published.py"])
    assert SCRIPT["main"]() == status
    assert capsys.readouterr().out.count("MISSED") == status
