"""One job: a submission's bytes in, its result out. It touches no file of the course, so it can run anywhere."""

import json
import pickle
from functools import lru_cache

from bayescamp.course import BOOKKEEPING
from bayescamp.grading.limits import Trouble
from bayescamp.grading.plan import Cell, Plan, Result, Submission
from bayescamp.grading.repair.choosing import choose
from bayescamp.grading.repair.pictures import pinned
from bayescamp.grading.repair.rebuilding import repair
from bayescamp.grading.running import run_notebook
from bayescamp.grading.scoring import left_blank, score_of
from bayescamp.grading.session import OutOfTime
from course_lib.cells.reading import Unusable
from course_lib.cells.roles import answer_cells, grade_id, role


@lru_cache(maxsize=1)
def _unpacked(plan: bytes) -> Plan:
    """The plan is packed once and unpacked once a worker. It comes from the grader, never from a student."""
    return pickle.loads(plan)


def grade_submission(packed_plan: bytes, submission: Submission) -> Result:
    plan = _unpacked(packed_plan)
    try:
        return _grade(plan, submission)
    except Unusable as problem:
        return Result(failure=str(problem), unrecognized=True)
    except OutOfTime:
        limit = f"{plan.limits.total_seconds:g} seconds"
        return Result(failure=f"It was still running after {limit}. Mend its slow cells, or raise total_seconds.")
    except Exception as error:  # no submission may stop the class
        return Result.of_trouble(str(error) if isinstance(error, Trouble) else f"{type(error).__name__}: {error}")


def _grade(plan: Plan, submission: Submission) -> Result:
    chosen, pieces, notes = choose(submission, plan)
    files = {path: data for path, data in submission.files.items() if not path.endswith((".ipynb", *BOOKKEEPING))}
    folder = chosen[: chosen.rfind("/") + 1]  # a notebook runs beside the files of its own folder
    files |= {path.removeprefix(folder): data for path, data in files.items() if path.startswith(folder)}
    repaired = repair(pieces, plan, files)
    run = run_notebook(repaired, plan, files | plan.companions)
    notebook = {"cells": repaired.cells, "metadata": plan.metadata, "nbformat": 4, "nbformat_minor": 5}
    answers = answers_in(repaired.cells, plan.master)
    tried = any(verdict.status != "unwritten" for verdict in run.verdicts.values())
    if answers and not any(answers.values()) and not tried:
        run.incidents.append("No answer is filled in: this may be the wrong copy, or one that was not saved.")
    blank, scores = left_blank(repaired.cells, plan.master), {}
    for cell in repaired.cells:
        if role(cell, "grade") and (name := grade_id(cell)):
            scores[name] = score_of(cell, name in blank)
            if scores[name] is None and name in run.verdicts:
                run.incidents.append(f"The test {name} gave more than its points, so it awaits your mark.")
    return Result(
        notebook=json.dumps(notebook, ensure_ascii=False) + "\n",
        scores=scores,
        blank=blank,
        answers=answers,
        verdicts={name: vars(verdict) for name, verdict in run.verdicts.items()},
        repairs=notes + repaired.notes,
        incidents=list(dict.fromkeys(run.incidents)),
        missing_modules=sorted(run.missing_modules),
        protections=run.protections,
    )


def answers_in(cells: list[Cell], master: list[Cell]) -> dict[str, str]:
    """For each cell that can take a mark or a comment, the student's work that it is about."""
    given = {cell["source"] for cell in master}
    written = [(grade_id(cell), _text(cell)) for cell in cells if cell["source"] not in given]
    sources, own = dict(written), "\n\n".join(text for name, text in written if not name)
    return {name: sources.get(answer, "") if answer else own for name, answer in answer_cells(master).items()}


def _text(cell: Cell) -> str:
    return cell["source"] if cell["cell_type"] == "code" else pinned(cell["source"], cell.get("attachments", {}), {})[0]
