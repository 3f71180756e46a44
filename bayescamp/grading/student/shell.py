"""IPython's own shell, without a kernel: it runs a cell and returns its outputs in the notebook's format."""

import ast
import base64
import io
import numbers
import re
import sys
import traceback
from contextlib import suppress
from types import CodeType
from typing import Any

from IPython.core.displayhook import DisplayHook
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from course_lib.checking.plain import Json

_MOST_TEXT = 20_000
_MOST_IMAGES = 2_000_000
_MOST_OUTPUTS = 100
_INSTALLER = re.compile(r"\b(pip3?|conda|mamba|micromamba|uv|apt|apt-get)\b.*\b(install|uninstall|add|remove)\b")
_NOT_INSTALLING = "Nothing is installed while a notebook is graded."


class _Outputs:
    """One cell's outputs, cut off as they arrive."""

    def __init__(self) -> None:
        self.items: list[Json] = []
        self.text_room, self.image_room = _MOST_TEXT, _MOST_IMAGES

    def cut(self, text: str) -> str:
        kept = text[: self.text_room]
        self.text_room -= len(kept)
        return kept + "\n[Output cut off here.]\n" if kept and not self.text_room else kept

    def write(self, name: str, text: str) -> None:
        if self.text_room and self.items and self.items[-1].get("name") == name:
            self.items[-1]["text"] += self.cut(text)
        elif self.text_room and len(self.items) < _MOST_OUTPUTS:
            self.items.append({"output_type": "stream", "name": name, "text": self.cut(text)})

    def show(self, kind: str, data: dict[str, Any]) -> None:
        if len(self.items) >= _MOST_OUTPUTS:
            return
        kept = {"text/plain": self.cut(str(data.get("text/plain", ""))) or "…"}
        image = data.get("image/png", "")
        image = base64.b64encode(image).decode() if isinstance(image, bytes) else image
        if image and len(image) <= self.image_room:
            self.image_room -= len(image)
            kept["image/png"] = image
        self.items.append({"output_type": kind, "data": kept})


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def __init__(self, shell: "Shell", name: str) -> None:
        self.shell, self.name = shell, name

    def write(self, text: str) -> int:
        self.shell.outputs.write(self.name, text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *_: Any, **__: Any) -> None:
        self.shell.outputs.show("display_data", data)

    def clear_output(self, wait: bool = False) -> None:
        pass


class _Hook(DisplayHook):
    def __call__(self, result: Any = None) -> None:
        shell: Any = self.shell
        if result is None or self.quiet():
            return
        if shell.testing:  # a test's value is its score, so no formatter may touch it
            is_score = isinstance(result, numbers.Real) and not isinstance(result, bool)
            shell.outputs.items.append(
                {
                    "output_type": "execute_result",
                    "data": {"text/plain": repr(float(result)) if is_score else repr(result)[:200]},
                }
            )
        else:
            shell.user_ns["_"] = result
            shell.outputs.show("execute_result", self.compute_format_data(result)[0])


class Shell(InteractiveShell):
    outputs = _Outputs()
    testing = False

    def run(self, source: str, testing: bool) -> list[Json]:
        self.outputs, self.testing = _Outputs(), testing
        sys.stdout, sys.stderr = _Stream(self, "stdout"), _Stream(self, "stderr")
        if testing:
            self.ast_node_interactivity = "last_expr"
            self.ast_transformers.clear()
            self.input_transformers_post.clear()
        if code := self._without_display(source):
            error = self._execute(code)
        else:
            result = InteractiveShell.run_cell(self, source, store_history=True)
            error = result.error_before_exec if result.error_before_exec is not None else result.error_in_exec
        if isinstance(error, MemoryError):
            raise error
        return self.outputs.items + ([] if error is None else [_error_output(error)])

    def _without_display(self, source: str) -> CodeType | None:
        """The code of plain Python that has no value to show. Most answers are that, and run faster without IPython."""
        with suppress(SyntaxError, ValueError, RecursionError):
            tree: Any = ast.parse(source)
            if not any(isinstance(one, ast.Expr) for one in tree.body):
                return self.compile(tree, self.compile.cache(source), "exec")
        return None

    def _execute(self, code: CodeType) -> BaseException | None:
        try:
            exec(code, self.user_ns)
        except BaseException as error:
            return error
        finally:
            self.events.trigger("post_execute")  # this is what shows a figure
        return None

    def showtraceback(self, *_: Any, **__: Any) -> None:
        """`run` reports the error itself, at a small part of the cost of IPython's traceback."""

    showsyntaxerror = showindentationerror = _format_exception_for_storage = showtraceback

    def enable_gui(self, gui: Any = None) -> None:
        pass

    def ask_exit(self) -> None:
        raise SystemExit

    def system(self, command: str) -> None:
        if _INSTALLER.search(command):
            print(_NOT_INSTALLING)
        else:
            self.system_piped(command)

    def system_piped(self, command: str) -> None:
        """IPython's own needs a pseudo-terminal, which a confined process cannot open."""
        import subprocess

        pipes: Any = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(self.var_expand(command, depth=2), shell=True, errors="replace", **pipes) as process:
            try:
                while process.stdout and (text := process.stdout.read(4096)):
                    print(text, end="")
            finally:
                process.kill()


def _error_output(error: BaseException) -> Json:
    try:
        message = str(error)[:500]
    except Exception:
        message = ""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if frame.filename.startswith("<ipython")]
    lines = [f"line {frame.lineno}: {frame.line}"[:200] for frame in frames[-5:]]
    name = type(error).__name__
    return {"output_type": "error", "ename": name, "evalue": message, "traceback": [*lines, f"{name}: {message}"]}


def make_shell() -> Shell:
    config = Config({"HistoryManager": {"enabled": False}})
    shell = Shell.instance(config=config, displayhook_class=_Hook, display_pub_class=_Publisher)
    shell.db = {}  # `%cd` and `%store` would write to IPython's profile, which a confined process cannot
    timeit = shell.find_line_magic("timeit")

    def time_once(line: str, cell: str | None = None) -> Any:
        return timeit("-n1 -r1 " + re.sub(r"^(\s*-[nr]\s*\d+)*", "", line), cell, local_ns=shell.user_ns)

    shell.register_magic_function(time_once, "line_cell", "timeit")
    for name in ("pip", "conda", "mamba", "micromamba", "uv"):
        shell.register_magic_function(lambda line: print(_NOT_INSTALLING), "line", name)
    for name in ("matplotlib", "debug", "pdb"):  # pictures are always inline, and nobody is there to debug
        shell.register_magic_function(lambda line: None, "line", name)
    return shell
