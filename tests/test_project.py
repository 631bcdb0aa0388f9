"""The package as it is installed, and the shape of its code."""

import ast
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest

from tests.conftest import ROOT

LAYERS = [
    ("errors", "runtime"),
    ("search",),
    ("lm",),
    ("scorers", "settings"),
    ("generation", "segmentation", "compression"),
    ("summarization",),
    ("web",),
    ("mcp",),
    ("cli",),
]


@pytest.mark.parametrize("depth", range(len(LAYERS)))
def test_imports_go_one_way(depth):
    allowed = {name for layer in LAYERS[: depth + 1] for name in layer}
    for path in (path for name in LAYERS[depth] for path in (ROOT / "gengine" / name).resolve().rglob("*.py")):
        imports = [
            node.module for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.ImportFrom)
        ]
        assert {module.split(".")[1] for module in imports if module.startswith("gengine.")} <= allowed, path


def test_the_wheel_installs_elsewhere_and_generates(tmp_path):
    leave_out = shutil.ignore_patterns(".*", "*.egg-info", "__pycache__")
    source = shutil.copytree(ROOT, tmp_path / "source", symlinks=True, ignore=leave_out)
    shutil.rmtree(source / "build", ignore_errors=True)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, source]
    subprocess.run(build, check=True, capture_output=True, cwd=tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    names = zipfile.ZipFile(wheel).namelist()
    assert {name.split("/")[0].split("-")[0] for name in names} == {"gengine"}
    modules = [path for top in ("gengine", "lm", "scorers") for path in (source / top).rglob("*.py")]
    assert len([name for name in names if name.endswith(".py")]) == len(modules)
    shutil.rmtree(source)

    # The new environment borrows this one's dependencies, but not its editable gengine.
    venv.create(tmp_path / "env")
    paths = sysconfig.get_paths("venv", vars={"base": tmp_path / "env", "platbase": tmp_path / "env"})
    python = shutil.which("python", path=paths["scripts"])
    subprocess.run(
        [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps", "--no-index", wheel],
        check=True,
        capture_output=True,
    )
    (tmp_path / paths["purelib"] / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    (tmp_path / "scorers.py").write_text("raise ImportError")
    command = [shutil.which("gengine", path=paths["scripts"]), "generate", "--include", "coffee"]
    lines = subprocess.run(command, cwd=tmp_path, check=True, capture_output=True, text=True).stdout.splitlines()
    assert len(lines) == 10
    assert all("coffee" in line.lower() for line in lines)
