"""What a student's process may read: Python, its packages and the system's programs, less the secrets among them."""

import site
import sys
import sysconfig
from collections.abc import Iterator
from pathlib import Path

import bayescamp
import course_lib
from bayescamp.course import Course

_PROGRAMS = ("bin", "lib", "lib64", "libexec", "pyvenv.cfg")
_SYSTEM = (
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/fonts", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero", "/sys/devices/system/cpu"),
    *("/proc/cpuinfo", "/proc/meminfo"),
)


def readable_paths(secrets: list[str]) -> list[tuple[str, bool]]:
    """Each path, and whether its contents may be read or it may only be listed.

    Landlock can only allow, so a folder with a secret somewhere in it is granted entry by entry. A path within a
    secret is still granted if it is named here, as `course_lib` and `.venv` are in a checkout.
    """
    hidden = {Path(path).resolve() for path in secrets} | {
        Course.stock().root,
        Path(bayescamp.__file__).resolve().parent,
    }
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    python += [
        *site.getsitepackages(),
        *(path for path in sys.path if path.endswith(("site-packages", "dist-packages"))),
    ]
    prefixes = ("/", "/usr", "/usr/local", sys.prefix, sys.base_prefix)
    roots: list[str | Path] = [
        *python,
        Path(course_lib.__file__).parent,
        *_SYSTEM,
        *(Path(p, name) for p in prefixes for name in _PROGRAMS),
    ]
    granted = {str(path): True for root in roots for path in _without(Path(root).resolve(), hidden)}
    return list(({str(Path(path).resolve()): False for path in python} | granted).items())  # imports list their folders


def _without(path: Path, hidden: set[Path]) -> Iterator[Path]:
    if path in hidden or not path.exists():
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        if not entry.is_symlink():  # a rule would apply to its target, wherever that is
            yield from _without(entry, hidden)
