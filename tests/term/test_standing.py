from sqlalchemy import event
from support.courses import TOY
from support.downloads import enrol

from bayescamp.course import Course
from bayescamp.records.gradebook import open_gradebook
from bayescamp.records.standing import Ledger


def test_some_students_cost_the_same_in_a_class_of_any_size(toy, monkeypatch):
    monkeypatch.delattr(Course, "submissions")
    asked = []
    for size in (3, 40):
        enrol(toy, "id\n" + "".join(f"s{number}\n" for number in range(size)))
        with open_gradebook(toy) as gradebook:
            ledger, queries = Ledger(toy, gradebook, TOY), []
            event.listen(gradebook.db, "do_orm_execute", lambda state, seen=queries: seen.append(str(state.statement)))
            assert [one.summary.student for one in ledger.standings(["s2", "s1", "stranger", "s1"])] == ["s1", "s2"]
            assert [one.summary.student for one in ledger.standings("s1")] == ["s1"]
            assert not list(ledger.standings([]))
            asked.append(queries)
    assert asked[0] == asked[1] and all("WHERE" in query for query in asked[0])
