import subprocess
import sys


def test_importing_the_library_loads_nothing_heavy():
    program = (
        "import pkgutil, sys, course_lib\n"
        "for module in pkgutil.iter_modules(course_lib.__path__):\n"
        "    module.name == 'plots' or __import__(f'course_lib.{module.name}')\n"
        "print({'pandas', 'matplotlib', 'sklearn', 'bayescamp'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "set()\n"
