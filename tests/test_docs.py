"""The examples in the README and the docs run as printed."""

import re
import shlex
import shutil

import pytest

import gengine
from tests.conftest import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_examples_run_and_links_lead_somewhere(page, run, write, tmp_path, monkeypatch):
    for folder in ("specs", "docs"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    monkeypatch.chdir(tmp_path)
    text = page.read_text("utf-8")
    for language, code in re.findall(r"```(\w+)\n(.*?)```", text, re.DOTALL):
        if language == "python":
            exec(code, {})
        elif language == "yaml":
            assert gengine.generate(write("example.yaml", code), count=1)
        for command in re.findall(r"^gengine (.*)", code, re.MULTILINE) if language == "sh" else ():
            assert run(*shlex.split(command)).status == 0, command
    assert all((page.parent / link).exists() for link in re.findall(r"\]\(([^)#:]+)[)#]", text))


@pytest.mark.pinned
def test_the_readme_shows_real_output():
    shown = (ROOT / "README.md").read_text("utf-8")
    assert "".join(f"{line.text}\n" for line in gengine.generate(ROOT / "specs" / "coffee.yaml")) in shown


@pytest.mark.pinned
def test_the_jobs_show_their_whole_output(run, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs", tmp_path / "docs")
    monkeypatch.chdir(tmp_path)
    jobs = re.findall(
        r"```sh\n(.*?)```\n\n```text\n(.*?)```", (ROOT / "docs" / "jobs.md").read_text("utf-8"), re.DOTALL
    )
    assert len(jobs) == 4
    for commands, shown in jobs:
        outputs = [run(*shlex.split(line.replace("\\$", "$"))[1:]).out for line in commands.splitlines()]
        assert outputs[-1].strip() == shown.strip()
