import subprocess
import sys

import numpy as np
import pytest

from proofer.engine.languages import cached_arrays

ARRAYS = {"empty": np.zeros(0, np.int32), "grid": np.arange(600.0).reshape(20, 30)}

# Each process says that it is ready, and the builder goes on only when both have.
RACER = """
import sys, time, numpy as np
from pathlib import Path
from proofer.engine.languages import cached_arrays

folder, me = Path(sys.argv[1]), sys.argv[2]

def build():
    (folder / f"built-{me}").touch()
    while len(list(folder.glob("ready-*"))) < 2:
        time.sleep(0.01)
    time.sleep(0.3)
    return {"numbers": np.arange(1000)}

(folder / f"ready-{me}").touch()
print(cached_arrays("race-1", build)["numbers"].sum())
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PROOFER_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


def builds_needed(name="test-1"):
    calls = []
    arrays = cached_arrays(name, lambda: calls.append(1) or ARRAYS)
    np.testing.assert_equal(arrays, ARRAYS)
    assert arrays["empty"].dtype == np.int32
    return len(calls)


def test_arrays_are_built_once():
    assert [builds_needed(), builds_needed()] == [1, 0]


def test_writing_to_the_arrays_leaves_the_cache_alone():
    builds_needed()
    cached_arrays("test-1", lambda: ARRAYS)["grid"][:] = 0
    assert builds_needed() == 0


@pytest.mark.parametrize("size", [0, 3, 20, 200, -1])
def test_a_truncated_cache_is_rebuilt(cache, size):
    builds_needed()
    path = cache / "test-1.npz"
    path.write_bytes(path.read_bytes()[:size])
    assert [builds_needed(), builds_needed()] == [1, 0]


def test_a_flipped_bit_is_noticed(cache):
    builds_needed()
    path = cache / "test-1.npz"
    data = bytearray(path.read_bytes())
    data[2000] ^= 1
    path.write_bytes(data)
    assert builds_needed() == 1


def test_an_unwritable_cache_only_costs_time(cache):
    cache.write_text("a file where the folder should be")
    assert [builds_needed(), builds_needed()] == [1, 1]


def test_a_full_disk_leaves_no_partial_file(cache, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", full)
    assert builds_needed() == 1
    assert {path.suffix for path in cache.iterdir()} <= {".lock"}


def test_a_failed_build_does_not_hold_the_lock():
    with pytest.raises(ZeroDivisionError):
        cached_arrays("test-1", lambda: 1 / 0)
    assert builds_needed() == 1


def test_old_versions_are_dropped_but_other_entries_stay(cache):
    builds_needed("test-other-1")
    for version in range(12):
        builds_needed(f"test-{version}")
    assert len(list(cache.glob("*.npz"))) == 9
    assert builds_needed("test-other-1") == 0


def test_two_first_runs_compile_once(tmp_path):
    racers = [
        subprocess.Popen([sys.executable, "-c", RACER, tmp_path, name], stdout=subprocess.PIPE)
        for name in "ab"
    ]
    assert [int(racer.communicate()[0]) for racer in racers] == [499_500, 499_500]
    assert len(list(tmp_path.glob("built-*"))) == 1
