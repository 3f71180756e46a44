"""`bayescamp similar` on classes made of real students' programs, with copies planted. Fails if a bar is missed.

Usage: python benchmarks/similarity.py [FIRST_SEED]

Every program is graded once, in one large class, on which the real command is timed. The smaller classes are drawn from
those graded answers.
"""

import gzip
import json
import os
import subprocess
import sys
import tempfile
import time
from collections import Counter
from dataclasses import replace
from itertools import combinations
from math import comb
from pathlib import Path
from random import Random
from typing import NamedTuple

from nbformat import v4

from bayescamp import files
from bayescamp.authoring.samples import filled_in
from bayescamp.course import Course
from bayescamp.gradebook.opening import open_gradebook
from bayescamp.notebook_files import notebook_text, read_notebook
from bayescamp.term.courses.creating import create_course
from bayescamp.term.scores import Ledger
from bayescamp.term.similarity.evidence import response_to
from bayescamp.term.similarity.pairs import ClassComparison
from bayescamp.term.similarity.pieces import Prompt
from bayescamp.term.similarity.rarity import Response
from benchmarks.disguises import padded, renamed, rewritten

PROGRAMS = Course.stock().root.parent / "shared" / "answers" / "nus.jsonl.gz"
LESSON, STARTERS = "01_lists", {"search": "def search(x, seq): ...", "remove_extras": "def remove_extras(lst): ..."}
RINGS = (2, 2, 3, 4)
FALSE_ALARMS, SECONDS, MEGABYTES = 1 / 500, 60, 1000


class Row(NamedTuple):
    students: int
    exercises: int
    classes: int
    is_respelt: bool = False  # Half of the copied answers are also `rewritten`.
    programs: str = "all"  # or only those of one kind
    finds_all: bool = True  # If not, the row shows a limit, and its only bar is on false alarms.


ROWS = (
    Row(60, 2, 200),
    Row(300, 2, 30),
    Row(60, 6, 40, is_respelt=True),
    Row(300, 6, 8, is_respelt=True),
    Row(60, 2, 200, is_respelt=True, finds_all=False),
    Row(300, 2, 30, is_respelt=True, finds_all=False),
    Row(60, 2, 200, programs="right", finds_all=False),
    Row(300, 2, 30, programs="right", finds_all=False),
)


class Pool:
    """One exercise's real answers. Its idioms are the commonest, as `similar` tells them apart."""

    def __init__(self, name: str, responses: list[Response]) -> None:
        self.prompt, self.responses = Prompt(name, True, (STARTERS[name],)), responses
        forms = [frozenset(self.prompt.pieces(one.text)) for one in responses]
        examples = dict(zip(forms, responses))
        self.idioms = {examples[form].text: number for form, number in Counter(forms).most_common(10)}


def run(course: Course, *arguments: str) -> tuple[float, float]:
    """The seconds that a command takes, and its peak of memory in megabytes."""
    start, command = time.perf_counter(), [sys.executable, "-m", "bayescamp", *arguments]
    _, status, usage = os.wait4(subprocess.Popen(command, cwd=course.root, stdout=subprocess.DEVNULL).pid, 0)
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def graded_class(folder: Path, programs: dict[str, list[str]]) -> Course:
    course = create_course(folder, empty=True)
    cells = [
        v4.new_code_cell("from course_lib import check"),
        *(v4.new_code_cell(f'check("{one}")') for one in programs),
    ]
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": {"display_name": "Python 3", "name": "python3"}})
    files.write(course.solutions / LESSON / f"{LESSON}.ipynb", notebook_text(notebook))
    files.write(course.tests(LESSON), "from benchmarks.diagnosis import remove_extras, search\n")
    with course.config_file.open("a", encoding="utf-8") as config:
        config.write("c.Bayescamp.find_lines = False\nc.Bayescamp.cell_seconds = 1\n")
    run(course, "build")
    handout = read_notebook(course.handout(LESSON))
    for number in range(max(map(len, programs.values()))):
        notebook = filled_in(handout, {name: sources[number % len(sources)] for name, sources in programs.items()})
        files.write(course.submission(f"sample-{number:04}", LESSON) / f"{LESSON}.ipynb", notebook_text(notebook))
    run(course, "grade", LESSON)
    return course


def flagged(pools: list[Pool], answers: list[list[Response]]) -> set[tuple[str, str]]:
    """Each exercise's solution is its commonest answer."""
    prompts = [replace(pool.prompt, title=str(at)) for at, pool in enumerate(pools)]
    comparison = ClassComparison(prompts, {f"{at:04}": one for at, one in enumerate(answers)})
    return {(pair.first, pair.second) for pair in comparison.pairs([[next(iter(pool.idioms)) for pool in pools]])}


def planted_class(pools: list[Pool], row: Row, seed: int) -> Counter[str]:
    """Programs are drawn with replacement on odd seeds. Of more than two exercises, a ring copies all but one."""
    rng, size, first, planted = Random(seed), row.students, 0, set[tuple[str, ...]]()
    disguises = [renamed, rewritten if row.is_respelt else padded]
    drawn = [rng.choices(one.responses, k=size) if seed % 2 else rng.sample(one.responses, size) for one in pools]
    answers = [list(one) for one in zip(*drawn)]
    for ring in RINGS:
        source, copied = answers[first], rng.sample(range(len(pools)), max(2, len(pools) - 1))
        for copy in answers[first + 1 : first + ring]:
            for at in copied:
                copy[at] = replace(source[at], text=rng.choice(disguises)(source[at].text, rng))
        planted |= set(combinations([f"{at:04}" for at in range(first, first + ring)], 2))
        first += ring
    found = flagged(pools, answers)
    false = len(found - planted)
    return Counter(
        planted=len(planted), found=len(found & planted), false=false, over=false > FALSE_ALARMS * comb(size, 2)
    )


def idiomatic_alarms(pools: list[Pool], size: int, seed: int) -> int:
    """Everyone writes one of the commonest few answers, as often as real students do, with names of their own."""
    rng = Random(seed)
    idioms = [list(zip(*list(pool.idioms.items())[: 1 + seed // 2 % 10])) for pool in pools]
    picks = [[rng.choices(texts, weights)[0] for texts, weights in idioms] for _ in range(size)]
    return len(flagged(pools, [[Response(renamed(text, rng)) for text in row] for row in picks]))


def accuracy(pools: dict[str, list[Pool]], first_seed: int) -> bool:
    print("| Students | Exercises | Programs | Respelt | Classes | Copies found | False alarms |", end="")
    print(" Classes over 1 in 500 |\n|--:|--:|---|---|--:|--:|--:|--:|")
    is_met = True
    for row in ROWS:
        seeds, exercises = range(first_seed, first_seed + row.classes), pools[row.programs] * (row.exercises // 2)
        tally = sum((planted_class(exercises, row, seed) for seed in seeds), Counter[str]())
        rate = tally["false"] / (row.classes * comb(row.students, 2))
        found, alarms = f"{tally['found']:,} of {tally['planted']:,}", f"1 in {1 / rate:,.0f}" if rate else "none"
        kind = row.students, row.exercises, row.programs, "half" if row.is_respelt else "none", row.classes
        print("|", " | ".join(map(str, (*kind, found, alarms, tally["over"]))), "|", flush=True)
        is_met &= (tally["found"] == tally["planted"] or not row.finds_all) and rate <= FALSE_ALARMS
    honest = [(size, seed) for size in (2, 5, 10, 30, 60, 300) for seed in range(first_seed, first_seed + 20)]
    raised = sum(idiomatic_alarms(pools["right"] * (3 if seed % 2 else 1), size, seed) for size, seed in honest)
    print(f"\n{len(honest)} honest classes of idiomatic answers: {raised} pairs flagged.")
    return is_met and not raised


def main() -> int:
    if not PROGRAMS.is_file():
        print(f"Skipped: the real students' programs are not part of the project, and {PROGRAMS} is not there.")
        return 0
    rows = [json.loads(line) for line in gzip.decompress(PROGRAMS.read_bytes()).splitlines()]
    programs = {name: [row["source"] for row in rows if row["exercise"] == name] for name in STARTERS}
    with tempfile.TemporaryDirectory() as scratch:
        course = graded_class(Path(scratch, "course"), programs)
        seconds, megabytes = run(course, "similar", LESSON)
        with open_gradebook(course) as db:
            graded = [standing.items for standing in Ledger(db, LESSON).standings()]
    print(f"`bayescamp similar` on {len(graded):,} students: {seconds:.1f} s and {megabytes:.0f} MB.\n", flush=True)
    pools = {"all": list[Pool](), "right": []}
    for name in programs:
        kinds = [row["kind"] for row in rows if row["exercise"] == name]
        for wanted, pool in pools.items():
            chosen = [items for items, kind in zip(graded, kinds) if wanted in ("all", kind)]
            pool.append(Pool(name, [response_to(name, items) for items in chosen]))
    is_accurate = accuracy(pools, int(sys.argv[1]) if sys.argv[1:] else 10_000)
    return int(not is_accurate or seconds > SECONDS or megabytes > MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
