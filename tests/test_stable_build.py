"""A build does not depend on how the CPU rounds."""

import json
import os
import platform
import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from gengine.lm.build import embedding
from gengine.lm.pack.store import Store
from tests.conftest import ROOT

BUILD = """
import json, sys, threadpoolctl
from pathlib import Path
from gengine.cli.main import main
for corpus in sys.argv[1:]:
    assert main(["build", corpus, "--out", Path(corpus).stem, "--jobs", "1"]) == 0
print(json.dumps([library.get("architecture") for library in threadpoolctl.threadpool_info()]))
"""


def build_under(kernel, corpora, folder):
    """The kernels that were really used. A process picks its own once, as it starts."""
    folder.mkdir()
    environment = {name: value for name, value in os.environ.items() if name != "OPENBLAS_CORETYPE"} | kernel
    command = [sys.executable, "-c", BUILD, *corpora]
    return json.loads(subprocess.run(command, cwd=folder, env=environment, check=True, stdout=subprocess.PIPE).stdout)


@pytest.mark.skipif(platform.machine().lower() not in ("x86_64", "amd64"), reason="names an x86 kernel")
def test_two_blas_kernels_build_the_same_bytes(write, tmp_path):
    # The lore takes the dense solver, and the sayings have enough lemmas for the sparse one.
    bank = (ROOT / "lm" / "styles" / "proverb" / "sayings.tsv").read_text().splitlines()
    sayings = write("sayings.txt", "\n".join(row.partition("\t")[0] for row in bank if row[0] != "#"))
    corpora = [ROOT / "docs" / "examples" / "lore.txt", sayings]
    own, other = tmp_path / "own", tmp_path / "other"
    if build_under({}, corpora, own) == build_under({"OPENBLAS_CORETYPE": "Nehalem"}, corpora, other):
        pytest.skip("this BLAS has no second kernel")
    for corpus in corpora:
        assert Store(own / corpus.stem).checksums == Store(other / corpus.stem).checksums


def test_axes_do_not_depend_on_the_basis_that_a_solver_picks():
    random = np.random.default_rng(1)
    basis, powers = np.linalg.qr(random.normal(size=(8, 8)))[0], np.array([5, 3, 3, 3, 1, 0, 0, 0])
    matrix, noise = basis * powers @ basis.T, 1e-14 * random.normal(size=(8, 8))
    for count, kept in ((3, 3), (8, 5)):
        found, axes = embedding.principal_axes(matrix, count)
        assert found == pytest.approx(powers[:kept])
        assert matrix @ axes == pytest.approx(axes * found)
        assert axes.T @ axes == pytest.approx(np.eye(kept))
        assert embedding.principal_axes(matrix + noise + noise.T, count)[1] == pytest.approx(axes)


def test_the_sparse_solver_finds_every_copy_of_a_repeated_component(monkeypatch):
    # Each block of ones is a line whose words occur nowhere else.
    common = np.random.default_rng(0).poisson(0.1, (300, 300))
    counts = sparse.csr_array(sparse.block_diag([common, *[np.ones((8, 8))] * 25]))
    counts.eliminate_zeros()
    dense = embedding.embed(counts, 30)
    monkeypatch.setattr(embedding, "_DENSE_SIZE", 0)
    found = embedding.embed(counts, 30)
    assert found @ found.T == pytest.approx(dense @ dense.T, abs=1e-6)


def test_rounding_error_decides_no_byte_and_no_cluster():
    vectors = np.array([[1, 0.5, 0], [1, 0.5, 0], [0, 0, 1], [0, 0, 0]] * 3)
    noisy, weights = vectors + 1e-14 * np.random.default_rng(0).normal(size=vectors.shape), np.ones(len(vectors))
    assert np.array_equal(embedding.to_bytes(noisy), embedding.to_bytes(vectors))
    assert np.array_equal(embedding.cluster(noisy, weights, 5), embedding.cluster(vectors, weights, 5))
