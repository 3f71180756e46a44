"""`bayescamp similar`: what it sees through, how it weighs a match, and what the command writes."""

import csv
from itertools import combinations
from random import Random

import pytest
from support.courses import TOY, edit, grade, invoke, solved, submit

from bayescamp.course import Course
from bayescamp.pages.similar import Exhibit, ShownPair, similar_page
from bayescamp.term.similarity.pairs import SOLUTION, ClassComparison
from bayescamp.term.similarity.pieces import MOST_PIECES, Prompt
from bayescamp.term.similarity.rarity import Response
from benchmarks.disguises import padded, renamed, reworded, rewritten

SHARES = Prompt("shares", True, ('def shares(labels):\n    """Shares."""\n    raise NotImplementedError()',))
SURPLUS = Prompt("surplus", True, ("def surplus(text, other):\n    raise NotImplementedError()",))
WHY = Prompt("why", False, ("Why does the larger class win when none of the words of a document is known?",))
IDIOMS = [
    [
        "def shares(labels):\n    return {c: labels.count(c) / len(labels) for c in labels}",
        "def shares(labels):\n    out = {}\n    for c in labels:\n        out[c] = labels.count(c) / len(labels)\n"
        "    return out",
        "def shares(labels):\n    n = len(labels)\n    return {c: labels.count(c) / n for c in set(labels)}",
    ],
    [
        "def surplus(text, other):\n    return len(tokenize(text)) - len(tokenize(other))",
        "def surplus(text, other):\n    a = tokenize(text)\n    b = tokenize(other)\n    return len(a) - len(b)",
    ],
]
ODD = [
    """def shares(labels):
    seen = []
    table = {}
    while len(seen) < len(labels):
        label = labels[len(seen)]
        if label not in table:
            table[label] = 0
        table[label] += 1 / len(labels)
        seen.append("<b>")
    return table""",
    """def surplus(text, other):
    gap = 0
    for sign, words in [(1, text), (-1, other)]:
        for word in tokenize(words):
            if len(word) >= 0:
                gap += sign
    return gap""",
]
USUAL = [
    IDIOMS[0][1],
    "def surplus(text, other):\n    n = 0\n    for word in tokenize(text):\n        n += word > other\n    return n",
]
ESSAY = (
    "Picture a jar of marbles in which red outnumbers blue four to one. Blindfolded, with no clue from touch, anybody"
    " sensible would bet on red every single time. Unknown words give our classifier no clue either, so each score"
    " stays at its starting value, and whichever label filled most of the training set comes out ahead."
)


def honest(size, seed=0):
    rng = Random(seed)
    return {f"sample-{at:02}": [renamed(rng.choice(one), rng) for one in IDIOMS] + [""] for at in range(size)}


def compare(answers, solution=()):
    responses = {who: [Response(one) if isinstance(one, str) else one for one in row] for who, row in answers.items()}
    return ClassComparison([SHARES, SURPLUS, WHY], responses).pairs([solution] if solution else [])


def flagged(answers, solution=()):
    return {(pair.first, pair.second) for pair in compare(answers, solution)}


@pytest.mark.parametrize("source", [*ODD, *IDIOMS[0], *IDIOMS[1]])
def test_a_disguise_changes_no_piece(source):
    pieces = set(SHARES.pieces(source))
    idle = source.replace("):\n", "):\n    '''Mine.'''\n    print(1)\n    for _ in []:\n        pass\n", 1)
    for copy in renamed(source, Random(0)), rewritten(source, Random(0)), f"%load_ext x\n!ls\n{idle}":
        assert set(SHARES.pieces(copy)) == pieces != set()


def test_code_that_does_not_parse_is_still_compared():
    broken = [source.replace("):\n", ")\n", 1) for source in ODD]
    copy = [one.replace("table", "t").replace("gap", "g").replace("\n", "  # mine\n\n") for one in broken]
    assert flagged(honest(20) | {"a": [*broken, ""], "b": [*copy, ""]}) == {("a", "b")}


@pytest.mark.parametrize(
    "text", ["\0", "(" * 5000, "x = " + "1 + " * 4000 + "1", "'''", "x = y\n" * 10**6, "é\r\x0c\\"], ids=len
)
def test_any_text_has_a_bounded_number_of_pieces(text):
    assert max(len(SHARES.pieces(text)), len(WHY.pieces(text))) <= MOST_PIECES
    assert SHARES.marked(text, text)


def test_what_was_handed_out_or_only_filled_in_is_no_evidence():
    assert not SHARES.pieces(SHARES.given[0]) and not WHY.pieces(WHY.given[0])
    assert not Prompt("pencil", True, ("p = ...  # a share",)).pieces("p = (3 + 1) / (14 + 20)")
    repair = Prompt("repair", True, (ODD[0],))
    mended = ODD[0].replace("= 0", "= 0.5")
    assert [line.strip() for line, is_shared in repair.marked(mended, mended) if is_shared] == ["table[label] = 0.5"]


@pytest.mark.parametrize("size", [0, 1, 2, 3, 5, 10, 60])
def test_idiomatic_answers_raise_nothing_though_they_are_the_solution(size):
    for seed in range(5):
        assert not flagged(honest(size, seed), [IDIOMS[0][0], IDIOMS[1][0], "Because of the prior."])


@pytest.mark.parametrize(("size", "ring"), [(0, 2), (6, 2), (6, 3), (60, 2), (60, 4)])
def test_those_who_share_unusual_code_are_found(size, ring):
    copies = {f"copy-{at}": [*(rewritten(one, Random(at)) for one in ODD), ""] for at in range(ring)}
    assert flagged(honest(size) | copies) == {(a, b) for a in copies for b in copies if a < b}


def test_the_same_code_is_no_evidence_once_much_of_the_class_has_it():
    assert not flagged(honest(30) | {f"taught-{at}": [*ODD, ""] for at in range(20)})


def own_code(student):
    """Short answers, each unlike anyone else's."""
    return [f"def f(a):\n    return a.x{student}({student}).y{student}[{at}{student}]" for at in (1, 2)] + [""]


def varied(size):
    """A tenth of the class has the first idiom, and a quarter the second, but no one has both."""
    answers = {f"sample-{at:03}": own_code(at) for at in range(size)}
    for at, row in enumerate(answers.values()):
        if at % 20 < 7:
            row[at % 20 > 1] = USUAL[at % 20 > 1]
    return answers


@pytest.mark.parametrize("disguise", [renamed, padded])
@pytest.mark.parametrize(("size", "ring"), [(60, 2), (60, 4), (300, 3)])
def test_twins_are_found_in_a_varied_class_though_each_answer_is_usual(size, ring, disguise):
    copies = {f"copy-{at}": [*(disguise(one, Random(at)) for one in USUAL), f"Own{at} words{at}"] for at in range(ring)}
    pairs = compare(varied(size) | copies, [*USUAL, ""])
    assert {(pair.first, pair.second) for pair in pairs} == set(combinations(copies, 2))
    assert all(not pair.is_strong and pair.bits > 3 and len(pair.matches) == 2 for pair in pairs)


def test_usual_answers_that_are_spelt_differently_make_no_twins_but_rarer_ones_do():
    assert not flagged(varied(60) | {"a": [*USUAL, ""], "b": [USUAL[0], rewritten(USUAL[1], Random(0)), ""]})
    ring = {f"copy-{at}": [IDIOMS[0][0], (rewritten if at else renamed)(USUAL[1], Random(at)), ""] for at in range(8)}
    assert flagged(varied(60) | ring) == set(combinations(ring, 2))


@pytest.mark.parametrize(
    ("work", "students"),
    [(["def f(a):\n    return 0", "def f(a, b):\n    return {}"], 2), ([IDIOMS[0][0], ""], 8), (USUAL, 15)],
    ids=["stubs", "one answer", "taught together"],
)
def test_some_who_have_all_the_same_code_are_no_twins(work, students):
    others = {f"sample-{at:03}": own_code(at) for at in range(60)}
    assert not flagged(others | {f"same-{at}": [*work, ""] for at in range(students)})


@pytest.mark.parametrize(("size", "styles"), [(10, 5), (14, 5), (60, 10), (300, 12)])
def test_a_class_that_follows_a_few_styles_has_no_twins(size, styles):
    assert not flagged({f"sample-{at:03}": own_code(at % styles) for at in range(size)})


def test_twins_with_one_rare_answer_are_no_evidence_where_students_often_agree():
    answers = {f"sample-{at:02}": [own_code(at % 11)[0], own_code(at % 4)[1], ""] for at in range(60)}
    assert not flagged(answers | {f"same-{at}": [IDIOMS[0][0], own_code(0)[1], ""] for at in range(8)})


def test_in_a_large_class_that_writes_alike_a_less_usual_idiom_is_no_evidence_but_a_long_answer_is():
    ending = "out = dict(sorted(out.items(), key=str))\n    return {c: out[c] for c in out}"
    idiom = IDIOMS[0][1].replace("return out", ending)
    assert not flagged(honest(300) | {who: [idiom, IDIOMS[1][0], ""] for who in "ab"})
    assert flagged(honest(300) | {who: [ODD[0], IDIOMS[1][0], ""] for who in "ab"}) == {("a", "b")}


def test_reworded_writing_is_found_among_words_of_ones_own():
    answers = honest(30)
    answers["sample-03"][2], answers["sample-07"][2] = ESSAY, f"Here is my own view of it. {reworded(ESSAY, Random(1))}"
    answers["sample-10"][2] = answers["sample-11"][2] = f"{WHY.given[0]} Because its prior is larger."
    assert flagged(answers) == {("sample-03", "sample-07")}


@pytest.mark.parametrize("copied", [[*ODD, ""], ["", "", ESSAY]])
def test_several_who_copy_the_solution_are_each_paired_with_it_alone(copied):
    copies = {f"copy-{at}": copied for at in range(10)}
    assert flagged(honest(30) | copies, [*ODD, ESSAY]) == {(who, SOLUTION) for who in copies}


@pytest.mark.parametrize(("is_named", "expected"), [(False, {("a", "b")}), (True, set())])
def test_the_same_wrong_results_count_unless_the_mistake_is_a_known_one(is_named, expected):
    def wrong(texts):
        return [*(Response(text, "odd results", is_named) for text in texts), ""]

    assert flagged(honest(40) | {"a": wrong(ODD), "b": wrong([IDIOMS[0][0], IDIOMS[1][0]])}) == expected


def test_the_page_of_a_large_class_is_bounded():
    exhibits = [Exhibit("shares", True, "", [[("x = 1" * 10, True)] * 200] * 2)]
    page = similar_page("Toy", TOY, 1000, [ShownPair(("a", "b"), 20, True, 1, exhibits)] * 5000, [])
    assert len(page) < 1_500_000 and "For a list of all 5000" in page


def hand_in(course, answers):
    for student, (shares, surplus, why) in answers.items():
        submit(course, student, solved(course, shares=shares, surplus=surplus, why=why))


def pairs_in(course):
    code, printed = invoke(course, "similar", "1", "--out", course.root / "pairs.csv")
    assert code == 0, printed
    header, *rows = csv.reader((course.root / "pairs.csv").read_text(encoding="utf-8").splitlines())
    assert header[:2] == ["student_a", "student_b"]
    return [row[:2] for row in rows]


def test_the_command_shows_a_pair_and_names_what_it_could_not_compare(toy):
    assert "No one has handed in" in invoke(toy, "similar", "1")[1]
    hand_in(toy, honest(4) | {"@sample": [*ODD, ESSAY], "copy": [*(rewritten(one, Random(0)) for one in ODD), ESSAY]})
    submit(toy, "unreadable", solved(toy)).write_text("not a notebook")
    grade(toy)
    hand_in(toy, {"late": [*ODD, ""], "sample-00": [*ODD, ""]})
    code, printed = invoke(toy, "similar", "1")
    page = toy.similarity_report(TOY).read_text(encoding="utf-8")
    assert code == 0 and f"the work of late, sample-00. Run `bayescamp grade {TOY}`" in printed
    assert "could not be graded: the work of unreadable" in printed and "late, sample-00" in page
    assert "evidence, not proof" in page and "shared by no one else" in page and "<script" not in page
    assert "<mark>        seen.append(&#34;&lt;b&gt;&#34;)</mark>" in page and "<mark>def " not in page
    toy.similarity_report(TOY).unlink()
    invoke(toy, "similar", "1")
    assert toy.similarity_report(TOY).read_text(encoding="utf-8") == page
    assert pairs_in(toy) == [["'@sample", "copy"]]


def test_partners_are_one_student(toy, tmp_path):
    group = [f"member-{at}" for at in range(8)]
    hand_in(toy, honest(2) | {who: [*ODD, ""] for who in [group[3], "outsider"]})
    (tmp_path / "groups.csv").write_text("student,group\n" + "".join(f"{who},1\n" for who in group))
    assert invoke(toy, "groups", 1, tmp_path / "groups.csv")[0] == 0
    grade(toy)
    assert pairs_in(toy) == [[who, "outsider"] for who in group]


def test_the_stock_solution_counts_where_the_course_has_its_own(toy, tmp_path_factory, monkeypatch):
    hand_in(toy, honest(3) | {"copy": [IDIOMS[0][0], IDIOMS[1][0], ESSAY]})
    grade(toy)
    assert pairs_in(toy) == []
    stock = Course(tmp_path_factory.mktemp("stock"))
    (stock.solutions / TOY).mkdir(parents=True)
    (stock.solutions / TOY / f"{TOY}.ipynb").write_bytes(toy.solution(TOY).read_bytes())
    edit(stock.solution(TOY), "Because of the prior.", ESSAY)
    monkeypatch.setattr(Course, "stock", lambda: stock)
    assert pairs_in(toy) == [["copy", SOLUTION]]


@pytest.mark.parametrize("out", ["gradebook.db", "feedback/a.html", "submitted/a.csv", "notebooks/a.html", "a.txt"])
def test_out_is_never_one_of_the_courses_records(toy, out):
    code, printed = invoke(toy, "similar", "1", "--out", toy.root / out)
    assert code == 1 and "--out" in printed
