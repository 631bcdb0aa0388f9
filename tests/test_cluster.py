"""Work on a real Dask cluster of two worker processes gives the bytes that one process gives."""

import json
import os
import signal
import subprocess
import sys
from functools import partial

import pytest

from gengine.lm.build import shards
from gengine.lm.pack.store import Store
from gengine.runtime import cluster, files
from gengine.runtime.parallel import parallel_map
from tests.conftest import ROOT

distributed = pytest.importorskip("distributed")
LORE = ROOT / "docs" / "examples" / "lore.txt"


@pytest.fixture(scope="module")
def local():
    with distributed.LocalCluster(
        n_workers=2, threads_per_worker=1, dashboard_address=None, host="127.0.0.1"
    ) as workers:
        yield workers


def both_ways(run, local, *arguments):
    alone, spread = run(*arguments, "--jobs", 1), run(*arguments, "--scheduler", local.scheduler_address)
    assert alone.out
    assert (alone.status, alone.out) == (spread.status, spread.out)


def test_generation(run, write, local, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write("used.txt", "Tea makes the morning kinder.\n")
    specs = [{"include": [word], "count": 2, "unlike": {"file": "used.txt"}} for word in ("tea", "rain", "road")] * 6
    write("batch.jsonl", "\n".join(map(json.dumps, [*specs, {"sylables": 3}])))
    both_ways(run, local, "generate", "--batch", "batch.jsonl")


def test_segmentation_and_compression(run, write, local, monkeypatch):
    monkeypatch.setattr(files, "_BLOCK_BYTES", 300)
    chinese = write("zh.txt", "".join(f"第{n}天我们去青柚云的图书馆\n" for n in range(100)))
    both_ways(run, local, "segment", chinese, "--dict", write("words.txt", "青柚云\n"))
    both_ways(run, local, "compress", LORE, "--max-words", 5, "--format", "jsonl")


def test_pack_counting(run, local, tmp_path, monkeypatch):
    monkeypatch.setattr(shards, "_CHARACTERS_PER_SHARD", 200)
    for folder, flags in (("one", ("--jobs", 1)), ("many", ("--scheduler", local.scheduler_address))):
        assert run("build", LORE, "--out", tmp_path / folder / "lore", *flags).status == 0
    assert Store(tmp_path / "one" / "lore").checksums == Store(tmp_path / "many" / "lore").checksums


def test_a_worker_killed_midway_loses_and_doubles_nothing(run, write, local):
    batch = write("batch.jsonl", "".join(f'{{"include": ["tea"], "count": 1, "seed": {n}}}\n' for n in range(100)))
    command = [sys.executable, "-m", "gengine", "generate", "--batch", batch, "--scheduler", local.scheduler_address]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        first = process.stdout.readline()
        os.kill(next(iter(local.workers.values())).pid, signal.SIGKILL)
        assert process.poll() is None
        assert first + process.stdout.read() == run("generate", "--batch", batch, "--jobs", 1).out
    assert process.returncode == 0


def test_reading_stays_a_little_ahead(local):
    numbers = iter(range(10**9))
    results = parallel_map(partial(pow, 2), numbers, local.scheduler_address)
    assert [next(results), next(results)] == [1, 2]
    results.close()
    assert next(numbers) < 50


def test_a_scheduler_that_is_gone_gets_a_message(run, monkeypatch):
    with distributed.LocalCluster(n_workers=0, dashboard_address=None, host="127.0.0.1") as empty:
        address = empty.scheduler_address
        monkeypatch.setattr(cluster, "_PATIENCE_SECONDS", 0.3)
        assert "no worker" in run("segment", "--scheduler", address, stdin="好").err
    assert "cannot reach" in run("segment", "--scheduler", address, stdin="好").err
