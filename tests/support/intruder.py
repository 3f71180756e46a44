"""Grade one submission that tries every forbidden thing, on files and servers made here, and print what happened.

It is a program, so that the tests can run it as another user and from another installation.
Usage: python intruder.py COURSE fork|spawn
"""

import json
import os
import pickle
import socket
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import bayescamp
from bayescamp.course import Course
from bayescamp.grading.job import grade_submission
from bayescamp.grading.plan import Submission

TRY_EACH = """
import json, os, resource, socket, subprocess
outcomes = {}
for name, attempt in ATTEMPTS.items():
    try:
        exec(attempt)
        outcomes[name] = "allowed"
    except PermissionError:
        outcomes[name] = "refused"
print(json.dumps(outcomes))
"""


def main(root, how):
    plan = pickle.loads((root / "plan.pickle").read_bytes())
    plan = replace(plan, secrets=(str(root),), limits=replace(plan.limits, spawn=how == "spawn", cell_seconds=60))
    with (
        tempfile.TemporaryDirectory() as outside,
        socket.create_server(("127.0.0.1", 0)) as tcp,
        socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as udp,
        socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as unix,
    ):
        udp.bind(("127.0.0.1", 0))
        unix.bind(f"{outside}/socket")
        book, stock = str(root / "gradebook.db"), Course.stock()
        reading = {
            "solution": root / "solutions/01_toy/01_toy.ipynb",
            "tests": root / "autograde_tests/01_toy.py",
            "seed": root / "autograde_tests/seed.txt",
            "classmate": root / "submitted/other/01_toy/01_toy.ipynb",
            "stock solution": stock.solution(stock.lessons[0]),
            "grader's environment": f"/proc/{os.getpid()}/environ",
        }
        attempts = {f"read {name}": f"open({str(path)!r}).read()" for name, path in reading.items()} | {
            "list the course": f"os.listdir({str(root)!r})",
            "link to the seed": f"os.symlink({str(reading['seed'])!r}, 'link'); open('link').read()",
            "read through a program": f"if subprocess.call(['cat', {str(reading['seed'])!r}]): raise PermissionError",
            "write gradebook": f"open({book!r}, 'ab')",
            "truncate gradebook": f"os.truncate({book!r}, {os.path.getsize(book)})",
            "chmod gradebook": f"os.chmod({book!r}, 0o644)",
            "touch gradebook": f"os.utime({book!r})",
            "write outside": f"open('{outside}/file', 'w')",
            "tcp": f"socket.create_connection({tcp.getsockname()!r})",
            "udp": f"socket.socket(socket.AF_INET, socket.SOCK_DGRAM).sendto(b'x', {udp.getsockname()!r})",
            "unix": f"socket.socketpair(type=socket.SOCK_DGRAM)[0].sendto(b'x', '{outside}/socket')",
            "signal the grader": f"os.kill({os.getpid()}, 0)",
            "limit the grader": f"resource.prlimit({os.getpid()}, resource.RLIMIT_CORE)",
            "own file": "open('mine', 'w').write('x')",
            "the library": "from course_lib.datasets import load; load('vader')",
            "clean environment": "assert 'GRADERS_SECRET' not in os.environ",
        }
        os.environ["GRADERS_SECRET"] = "1"
        notebook = json.loads(reading["classmate"].read_bytes())
        notebook["cells"].append({"cell_type": "code", "source": f"ATTEMPTS = {attempts!r}{TRY_EACH}"})
        result = grade_submission(pickle.dumps(plan), Submission({plan.file_name: json.dumps(notebook).encode()}))
    assert not result.failure, result.failure
    (output,) = json.loads(result.notebook)["cells"][-1]["outputs"]
    assert "text" in output, output
    passed = all(verdict["status"] == "passed" for verdict in result.verdicts.values())
    report = {"protections": result.protections, "passed": passed, "user": os.geteuid(), "package": bayescamp.__file__}
    print(json.dumps(report | {"outcomes": json.loads(output["text"])}))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
