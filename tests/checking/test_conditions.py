import multiprocessing
from functools import partial
from multiprocessing.pool import ThreadPool

import pytest
from support.courses import TOY

from bayescamp.authoring.declarations.loading import load_exercises
from course_lib.checking.kinds import answer
from course_lib.checking.verdict import judge


@pytest.fixture
def verdict_on(toy):
    """The verdict on a right answer that runs a statement first, and whose look alone would earn another hint."""
    spec = load_exercises(toy, TOY)["shares"].compile()

    def verdict(statement, **names):
        exec(
            f"def shares(labels):\n {statement}\n import random\n"
            " return {c: labels.count(c) / len(labels) for c in labels}",
            names,
        )
        return judge(spec, partial(answer, names))

    return verdict


@pytest.mark.parametrize("call", ["Pool(2)", "get_context('spawn').Pool(2)", "Manager()", "Queue()"])
def test_a_pool_is_refused_with_the_way_out(verdict_on, call):
    verdict = verdict_on(f"import multiprocessing; multiprocessing.{call}")
    assert verdict.score(3) == 0 and "cannot start a pool" in verdict.hint and "plain loop" in verdict.hint


def test_a_pool_made_beforehand_is_refused_and_still_works_afterwards(verdict_on):
    with ThreadPool(1) as pool:
        assert "cannot start a pool" in verdict_on("pool.map(len, labels)", pool=pool).hint
        assert pool.map(len, ["ab"]) == [2] and multiprocessing.Lock().acquire()


def test_a_missing_package_has_its_own_hint(verdict_on):
    verdict = verdict_on("import a_sample_package")
    assert "a_sample_package" in verdict.evidence["Raised"] and "installs no others" in verdict.hint
