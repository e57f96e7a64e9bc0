#!/usr/bin/env python3
"""needs.py 'NEED...' COMMAND...: runs a test, or has meson list it as skipped if something is missing.

A need is a program, module:NAME of Python's, library:NAME, or device:opencl. With NO_SKIPS set, as in
continuous integration, a missing one fails the test.
"""

import ctypes
import importlib.util
import os
import shutil
import sys

SKIPPED = 77
SYSTEM_PYTHON = "/usr/bin/python3"


def load(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name)
    except OSError:
        return None


def has_opencl_platform() -> bool:
    library, count = load("libOpenCL.so.1"), ctypes.c_uint()
    return library is not None and library.clGetPlatformIDs(0, None, ctypes.byref(count)) == 0 < count.value


def is_met(need: str) -> bool:
    match need.split(":"):
        case ["module", name]:
            return importlib.util.find_spec(name) is not None
        case ["library", name]:
            return load(name) is not None
        case ["device", "opencl"]:
            return has_opencl_platform()
    return shutil.which(need) is not None


if __name__ == "__main__":
    if missing := [need for need in sys.argv[1].split() if not is_met(need)]:
        # apt installs modules for the system's Python, which need not be the first on PATH.
        if "module:" in sys.argv[1] and sys.argv[2] != SYSTEM_PYTHON and shutil.which(SYSTEM_PYTHON):
            os.execv(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv[:2], SYSTEM_PYTHON, *sys.argv[3:]])
        print("This test needs", ", ".join(missing))
        sys.exit(1 if os.environ.get("NO_SKIPS") else SKIPPED)
    os.execvp(sys.argv[2], sys.argv[2:])
