"""The kernels' cache, which leans on parts of Numba that it does not document."""

import os
import subprocess
import sys

KERNEL = """
import sys
import numpy as np
from part import term
from proofer.engine.jit import jit

@jit
def filled(size):
    return np.full(size, term())

print(filled(2).sum(), len(filled.stats.cache_hits), "scipy.linalg" in sys.modules)
"""
PART = "from proofer.engine.jit import helper\n@helper\ndef term():\n    return {}\n"


def test_a_kernel_loads_without_the_compiler_and_follows_its_parts(tmp_path):
    def run(term):
        (tmp_path / "part.py").write_text(PART.format(term))
        command = [sys.executable, "-B", tmp_path / "kernel.py"]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.split()

    (tmp_path / "kernel.py").write_text(KERNEL)
    assert run(1)[:2] == ["2", "0"]
    assert run(1) == ["2", "1", "False"]
    assert run(3)[:2] == ["6", "0"]


def test_a_kernel_runs_where_no_cache_can_be_written(tmp_path):
    (tmp_path / "kernel.py").write_text(KERNEL)
    (tmp_path / "part.py").write_text(PART.format(1))
    (blocked := tmp_path / "__pycache__").touch()  # a file, so that not even root can write into it
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    command = [sys.executable, "-B", tmp_path / "kernel.py"]
    assert subprocess.check_output(command, text=True, env=os.environ | nowhere).startswith("2 0")
