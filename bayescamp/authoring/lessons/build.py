"""`bayescamp build`: every file that follows from a lesson's solution and declarations."""

import json
from collections import defaultdict
from contextlib import chdir, suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from bayescamp import files
from bayescamp.authoring.declarations import draws
from bayescamp.authoring.declarations.exercise import Exercise
from bayescamp.authoring.declarations.loading import load_exercises
from bayescamp.authoring.lessons import build_record, run_solutions
from bayescamp.authoring.lessons.exercise_cells import mark_up, stale_names
from bayescamp.authoring.lessons.generated_cells import QUESTION_TAG
from bayescamp.authoring.lessons.kept_versions import Versions, keep, kept
from bayescamp.authoring.lessons.leaks import SCHEME, files_beside, misplaced_secrets, opening, secret_files
from bayescamp.course import Course
from bayescamp.errors import CourseError
from bayescamp.notebook_files import awarded, notebook_text, read_cells, read_notebook
from course_lib._practice import pools
from course_lib.cells.roles import role, tagged
from course_lib.checking import check_file
from course_lib.checking.compare import Tolerance, difference
from course_lib.checking.spec import CELL_SECONDS

_MOST_NAMED = 10


@dataclass(frozen=True)
class Lesson:
    """A lesson as its sources have it, whether or not it has been built since they changed."""

    course: Course
    name: str
    solution: NotebookNode
    exercises: list[Exercise]
    declared: list[Exercise]  # these, and any that are only for practice
    may_reuse: bool = False  # the `versions` that were made last time, if nothing has changed. `build` never does

    @classmethod
    def read(cls, course: Course, name: str, may_reuse: bool = False) -> "Lesson":
        solution, declared = read_notebook(course.solution(name)), load_exercises(course, name)
        return cls(course, name, solution, mark_up(solution, name, declared), list(declared.values()), may_reuse)

    @property
    def path(self) -> Path:
        return self.course.solution(self.name)

    @cached_property
    def handout(self) -> Path:
        return self.course.handout(self.name)

    @cached_property
    def versions(self) -> Versions:
        if self.may_reuse and (versions := kept(self.course, self.name, self.solution)):
            return versions
        from bayescamp.authoring.lessons.student_version import make_versions, with_course_points

        versions = make_versions(self.course, self.name, with_course_points(self.course, self.name, self.solution))
        if self.may_reuse:
            keep(self.course, self.name, self.solution, versions)
        return versions

    @cached_property
    def _beside(self) -> dict[Path, bytes]:
        return files_beside(self.path)

    @cached_property
    def _withheld(self) -> list[Path]:
        return secret_files(self.solution, self.versions.handout, self._beside)

    @cached_property
    def companions(self) -> dict[Path, bytes]:
        """The files that go with the notebook, by their path within its folder: the checks, and any but the secret."""
        kept = {name: content for name, content in self._beside.items() if name not in self._withheld}
        if self.exercises:
            # The check allows an answer as long as grading does.
            seconds = self.course.settings.get("Bayescamp", {}).get("cell_seconds", CELL_SECONDS)
            checks = check_file.dumps(self.name, [replace(one.compile(), seconds=seconds) for one in self.exercises])
            kept[Path(check_file.FILE_NAME)] = checks.encode()
        return kept

    @cached_property
    def practice(self) -> dict[Path, bytes]:
        """The file of practice problems, by its path. There is none if the library has the same problems."""
        with chdir(self.path.parent):
            topics = [topic for exercise in self.declared if (topic := exercise.practice())]
        installed, content = pools.INSTALLED / pools.file_name(self.name), pools.dumps(topics)
        if topics and installed.is_relative_to(self.course.library):
            return {installed: content}
        return (
            {} if not topics or _is_current(installed, content) else {self.handout.with_name(installed.name): content}
        )

    def changed_questions(self) -> list[str]:
        """The exercises whose question `build` would now write otherwise than it stands in `notebooks/`."""
        built = {cell.get("id"): cell["source"] for cell in read_cells(self.handout)} if self.handout.is_file() else {}
        written = [cell for cell in self.solution.cells if tagged(cell, QUESTION_TAG) and "id" in cell]
        return [cell.id.rpartition("-")[0] for cell in written if built.get(cell.id, cell.source) != cell.source]

    def faults(self) -> list[str]:
        """What is wrong with the notebook as a handout, though work on it could still be graded."""
        found = list(misplaced_secrets(self.solution))
        if self.exercises:
            found += stale_names(self.solution, self.name, self.exercises)
        return [f"{self.name}: {fault}" for fault in found[:_MOST_NAMED]]

    def refuse_faults(self) -> None:
        if faults := self.faults():
            raise CourseError("\n".join(faults))

    def prove(self) -> None:
        self.refuse_faults()
        solved = run_solutions.solved_names(self.solution, self.path) if self.exercises else {}
        problems = [
            str(exercise.error(problem))
            for exercise in self.exercises
            for problem in exercise.problems(solved, self.course.seed)
        ]
        if problems:
            raise CourseError("\n".join([f"{self.name} would not mark fairly.", *problems]))

    def _wanted(self, with_practice: bool) -> dict[Path, bytes]:
        """Every file that a build writes, with its content."""
        wanted = {
            self.path: notebook_text(self.solution).encode(),
            self.handout: notebook_text(self.versions.handout).encode(),
        }
        if self.exercises:
            wanted[self.path.with_name(check_file.FILE_NAME)] = self.companions[Path(check_file.FILE_NAME)]
        if (drawn := draws.with_those_of(self.course, self.exercises)) != draws.read(self.course):
            wanted[self.course.draws_file] = draws.dumps(drawn)
        wanted |= self.practice if with_practice else {}
        return wanted | {self.handout.parent / name: content for name, content in self.companions.items()}

    def handed_out(self, with_practice: bool = True) -> list[Path]:
        """The lesson's files in `notebooks/`."""
        folder = self.handout.parent
        practice = [path for path in self.practice if path.parent == folder] if with_practice else []
        return [self.handout, *(folder / name for name in self.companions), *practice]

    def outdated(self, with_practice: bool = True) -> dict[Path, bytes]:
        """The files that are not as they should be, with their right content."""
        wanted = self._wanted(with_practice)
        return {path: content for path, content in wanted.items() if not _is_current(path, content)}

    def write(self, with_practice: bool = True) -> list[Path]:
        """Bring the outdated files up to date, and return them. This proves nothing and deletes nothing."""
        outdated = self.outdated(with_practice)
        self._refuse_to_overwrite(outdated)
        for path, content in outdated.items():
            files.write(path, content)
        build_record.remember(self.course, self.handed_out(with_practice))
        keep(self.course, self.name, self.solution, self.versions)
        return list(outdated)

    def _refuse_to_overwrite(self, outdated: dict[Path, bytes]) -> None:
        """A file that is new beside the lesson may have the name of one that the instructor put into `notebooks/`."""
        if not build_record.was_made(self.course, self.handout):
            return  # Until a build has been recorded, the instructor's own files cannot be told from copies.
        for name in self._beside:
            path = self.handout.parent / name
            if path in outdated and path.exists() and not build_record.was_made(self.course, path):
                raise CourseError(
                    f"solutions/{self.name}/{name.as_posix()} would replace notebooks/{self.name}/{name.as_posix()},"
                    " which `build` did not make. Move or delete one of them."
                )

    def write_source(self) -> list[Path]:
        """Store the exercises' metadata and points in the solution, and leave what students get as it was proved."""
        if _is_current(self.path, content := notebook_text(self.solution).encode()):
            return []
        files.write(self.path, content)
        return [self.path]

    def _strays(self) -> list[Path]:
        """The files beside the handout that are no part of the lesson."""
        folder, wanted = self.handout.parent, set(self.handed_out())
        return [path for path in files.visible_files(folder) if path not in wanted] if folder.is_dir() else []

    def leftovers(self) -> list[Path]:
        """Files in `notebooks/` that an earlier build made, and that the lesson no longer has."""
        folder, strays = self.handout.parent, self._strays()
        secret = {folder / name: self._beside[name] for name in self._withheld}
        copies = [path for path in strays if path in secret and path.read_bytes() == secret[path]]
        return sorted({*copies, *build_record.as_made(self.course, strays)})

    def delete_leftovers(self) -> None:
        folder = self.handout.parent
        for path in self.leftovers():
            path.unlink()
            with suppress(OSError):  # Remove the folders that this leaves empty, up to the first that is not.
                for inner in path.relative_to(folder).parents[:-1]:
                    (folder / inner).rmdir()

    def notes(self) -> list[str]:
        """What an instructor might not expect students to get, or not to get."""
        notes, leftovers = [], set(self.leftovers())
        for cell in self.solution.cells:
            if role(cell, "task") and not tagged(cell, "public") and (text := SCHEME.sub("", cell.source).strip()):
                notes.append(f"Students can read the task cell {opening(text)}. It must hold no model answer.")
        notes += [f"{name.as_posix()} is not handed out: it belongs to the solution." for name in self._withheld]
        notes += [
            f"{path.relative_to(self.course.root).as_posix()} is left as it is. A hub hands it out, but a bundle has"
            f" only what is in solutions/{self.name}."
            for path in self._strays()
            if path not in leftovers
        ]
        return notes[:_MOST_NAMED] + [f"And {len(notes) - _MOST_NAMED} more."] * (len(notes) > _MOST_NAMED)

    def advice(self) -> list[str]:
        """A sentence for each thing that some exercises lack, and can do without."""
        lacking = defaultdict(list)
        for exercise in self.exercises:
            for thing in exercise.advice():
                lacking[thing].append(f"`{exercise.name}`")
        return [f"Advice: give {', '.join(names)} {thing}." for thing, names in lacking.items()]


def _is_current(path: Path, content: bytes) -> bool:
    """Whether the file has this content. In generated JSON, line ends and last digits may vary between machines."""
    if not path.is_file():
        return False
    found = path.read_bytes()
    if found == content or not path.name.endswith((".ipynb", check_file.FILE_NAME, pools.SUFFIX)):
        return found == content
    try:
        return difference(json.loads(content), json.loads(found), Tolerance(1e-10, 1e-14)) is None
    except ValueError:
        return False


def refuse_twin_names(lessons: list[Lesson]) -> None:
    """`check` finds an exercise by its name alone, so that name must be in no other lesson of the course."""
    owners: dict[str | None, str] = {}
    for course in {lesson.course for lesson in lessons}:
        for other in sorted(set(course.lessons) - {lesson.name for lesson in lessons}):
            with suppress(CourseError):  # A lesson that cannot be read is refused when it is built itself.
                owners |= dict.fromkeys(map(awarded, read_notebook(course.solution(other)).cells), other)
    for lesson in lessons:
        for exercise in lesson.exercises:
            if owners.setdefault(exercise.name, lesson.name) != lesson.name:
                raise exercise.error(
                    f"both {owners[exercise.name]} and {lesson.name} have one of this name. Rename one"
                )


def orphans(course: Course) -> list[Path]:
    """Folders in `notebooks/` that no solution is behind."""
    return sorted(path for path in course.handouts.glob("[!.]*/") if path.name not in course.lessons)
