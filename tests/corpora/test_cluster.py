"""The same work on a real Dask scheduler with two worker processes."""

import os
import random
import signal
import threading
import time

import pytest
from support import extra, write

import srsadapt
from srsadapt.corpora import jobs


@pytest.fixture
def cluster():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None, "host": "127.0.0.1"}
    with extra("distributed").LocalCluster(**options) as cluster:
        yield cluster


@pytest.fixture
def texts():
    chance = random.Random(0)
    for n in range(60):
        write(
            f"in/{n:02}.txt",
            "".join(f"Word{chance.randrange(90)} and word{chance.randrange(900)} here.\n" for _ in range(1500)),
        )
    return "in"


def test_a_corpus_has_the_same_bytes_though_a_worker_is_killed_midway(cluster, texts, monkeypatch):
    monkeypatch.setattr(jobs, "_JOB_BYTES", 100)
    victim, killed = next(iter(cluster.workers.values())).pid, threading.Event()

    def kill_midway():
        while cluster.scheduler.n_tasks < 20:
            time.sleep(0.01)
        os.kill(victim, signal.SIGKILL)
        killed.set()

    threading.Thread(target=kill_midway, daemon=True).start()
    remote = srsadapt.build_corpus("text", texts, "remote.txt.gz", scheduler=cluster.scheduler_address)
    assert killed.is_set()
    assert remote.path.read_bytes() == srsadapt.build_corpus("text", texts, "local.txt.gz", workers=1).path.read_bytes()


def test_tune_gives_the_same_models(cluster, texts):
    grid = {"dims": [8, 16], "windows": [2], "min_counts": [5], "epochs": 1, "threads": 1}
    remote, local = (
        srsadapt.tune(texts, "remote", scheduler=cluster.scheduler_address, **grid),
        srsadapt.tune(texts, "local", **grid),
    )
    assert [t.model.read_bytes() for t in remote.trials] == [t.model.read_bytes() for t in local.trials]
