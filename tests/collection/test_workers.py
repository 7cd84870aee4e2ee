"""The output is the same on one core, two cores and a cluster, whoever is killed on the way."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest
from click.testing import CliRunner

from proofer.cli import main
from proofer.collection import correcting
from proofer.collection.run import UNFINISHED, Run
from proofer.collection.settings import Settings

BOOKS = 8


@pytest.fixture(scope="module")
def tree(plant, page, tmp_path_factory):
    files = {f"{book}/{n}.txt": page(3 * book + n) for book in range(BOOKS) for n in range(3)}
    return plant(tmp_path_factory.mktemp("in"), files)


@pytest.fixture(scope="module")
def expected(tree, contents, tmp_path_factory):
    out = tmp_path_factory.mktemp("out")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PROOFER_HOME", str(tmp_path_factory.mktemp("home")))
        CliRunner().invoke(main, ["correct", str(tree), "--out", str(out), "--jobs", "1"])
    assert contents(out).keys() == contents(tree).keys() and contents(out) != contents(tree)
    return contents(out)


def worker_processes():
    alive = (it for it in psutil.Process().children() if it.status() != psutil.STATUS_ZOMBIE)
    return [child for child in alive if "proofer.processes" in " ".join(child.cmdline())]


def wait_for(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_a_small_input_starts_no_process(tree, tmp_path):
    children = []
    correcting.correct(
        Run([tree / "0", tree / "1"], tmp_path),
        Settings(),
        jobs=2,
        progress=lambda *_: children.extend(worker_processes()),
    )
    assert not children


def test_two_cores_with_a_worker_killed(tree, expected, contents, tmp_path, monkeypatch):
    monkeypatch.setattr(correcting, "_WORTH_A_PROCESS", 1)
    killed, shares = [], []

    def progress(_, done):
        shares.append(done)
        if not killed and (children := worker_processes()):
            killed.append(children[0])
            killed[0].kill()

    report = correcting.correct(Run([tree], tmp_path), Settings(), jobs=2, progress=progress)
    assert killed and not report.failures and not worker_processes()
    assert contents(tmp_path) == expected
    assert shares[0] == 0 and shares[-1] == 1


def test_a_cluster_with_a_worker_killed(tree, expected, contents, tmp_path):
    distributed = pytest.importorskip("distributed")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=0, processes=True, **loopback) as cluster:
        address, scheduler = cluster.scheduler_address, cluster.scheduler
        command = [sys.executable, "-m", "distributed.cli.dask_worker", address, "--no-nanny"]
        command += ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command += ["--nthreads", "1", "--local-directory", str(tmp_path / "scratch")]
        workers = {name: subprocess.Popen([*command, "--name", name]) for name in "ab"}
        killed = []

        def progress(_, done):
            busy = [worker.name for worker in list(scheduler.workers.values()) if worker.processing]
            if done and busy and not killed:
                killed.append(workers[busy[0]])
                killed[0].kill()

        try:
            wait_for(lambda: len(scheduler.workers) == 2)
            run = Run([tree], tmp_path / "out")
            report = correcting.correct(run, Settings(), scheduler=address, progress=progress)
        finally:
            for worker in workers.values():
                worker.kill()
                worker.wait()
    assert killed and not report.failures
    assert contents(tmp_path / "out") == expected


@pytest.mark.skipif(os.name != "posix", reason="waits for orphans in the POSIX way")
def test_kill_9_leaves_whole_files_and_no_worker(proofer, tree, expected, contents, tmp_path):
    script = (
        "from proofer.cli import main; from proofer.collection import correcting;"
        "correcting._WORTH_A_PROCESS = 1; main()"
    )
    command = [sys.executable, "-c", script, "correct", tree, "--out", tmp_path, "--jobs", "2"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        journal = tmp_path / UNFINISHED
        wait_for(lambda: process.poll() is not None or len(list(journal.glob("*.json"))) > 1)
        (worker,) = psutil.Process(process.pid).children()
        process.kill()
        assert process.stderr.read() == b""
    with suppress(psutil.NoSuchProcess):
        wait_for(lambda: worker.status() == psutil.STATUS_ZOMBIE)
    left = {name: data for name, data in contents(tmp_path).items() if name.endswith(".txt")}
    assert left.items() < expected.items()
    assert "An earlier run had finished" in proofer("correct", tree, "--out", tmp_path).output
    assert contents(tmp_path) == expected
