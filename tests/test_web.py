"""The JSON API of a real server, and each action of the page in Chromium."""

import json
import os
import re
import shutil
import signal
import subprocess
import sys
from http.client import HTTPConnection

import pytest
from playwright.sync_api import expect, sync_playwright

import gengine

CHROMIUM = os.environ.get("GENGINE_CHROMIUM") or shutil.which("chromium")
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def port():
    command = [sys.executable, "-m", "gengine", "web", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        yield int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        server.send_signal(signal.SIGINT)
        assert "Traceback" not in server.stderr.read()


def post(port, name, body, **headers):
    connection = HTTPConnection("127.0.0.1", port)
    data = body if isinstance(body, bytes) else json.dumps(body).encode()
    connection.request("POST", f"/api/{name}", data, {"Content-Type": "application/json", **headers})
    response = connection.getresponse()
    content = response.read()
    connection.close()
    return response.status, json.loads(content) if content.startswith(b"{") else content


def test_the_api_gives_the_python_apis_lines(port):
    status, answer = post(port, "generate", {"spec": {"include": ["fire"], "syllables": 7, "count": 3}})
    expected = gengine.generate(include=["fire"], syllables=7, count=3)
    assert (status, [line["text"] for line in answer["lines"]]) == (200, [line.text for line in expected])
    assert {line["syllables"] for line in answer["lines"]} == {7}


@pytest.mark.parametrize(
    "spec",
    [
        {"pack": "lm/packs/en"},
        {"KenLM": "README.md"},
        {"neural": True},
        {"search": {"beam": 1000}},
        {"unlike": "README.md"},
        {"unlike": {"file": "README.md"}},
        {"vocabulary": "README.md"},
        {"vocabulary": {"words": "README.md"}},
        {"lines": [{"vocabulary": {"file": "README.md"}}]},
        {"count": 1000},
        {"lines": 24, "count": 5},
        {"rhyme_scheme": "AB" * 30},
        "specs/coffee.yaml",
    ],
)
def test_a_request_names_no_file_or_model_and_bounds_its_effort(port, spec):
    status, answer = post(port, "generate", {"spec": spec})
    assert (status, answer["code"]) == (422, "bad_spec")


@pytest.mark.parametrize(
    ("name", "body", "headers", "status"),
    [
        ("generate", {}, {"Host": "other.example"}, 400),
        ("generate", {}, {"Origin": "http://other.example"}, 403),
        ("generate", {}, {"Content-Type": "text/plain"}, 415),
        ("generate", b"[" * 100_000, {}, 400),
        ("generate", [], {}, 422),
        ("segment", b" " * 1_000_001, {}, 413),
        ("segment", {"text": 3}, {}, 422),
        ("compress", {"sentences": ["Rain fell."], "model": "lm/packs/compressor"}, {}, 422),
        ("summarize", {"documents": ["Rain fell."], "max_words": 5000}, {}, 422),
        ("tune", {"liked": [{"raw": 3}], "disliked": []}, {}, 422),
        ("build", {}, {}, 404),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_requests_are_refused(port, name, body, headers, status):
    assert post(port, name, body, **headers)[0] == status


def test_a_port_in_use_gets_a_message(port, run):
    assert "--port" in run("web", "--port", port).err


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("put chromium on PATH, or set GENGINE_CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser, port):
    page, faults = browser.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: faults.extend([request.url] * (f"127.0.0.1:{port}" not in request.url)))
    page.goto(f"http://127.0.0.1:{port}/")
    expect(page.locator("#lines > li")).to_have_count(10)
    yield page
    page.close()
    assert faults == []


def shown(page):
    return page.locator("#lines .text").all_text_contents()


def after(page, action):
    """The lines, once those that the action asks for are drawn."""
    page.evaluate("window.oldLine = document.querySelector('#lines > li')")
    action()
    page.wait_for_function("() => document.querySelector('#lines > li') !== window.oldLine")
    return shown(page)


def saved(page, button):
    with page.expect_download() as download:
        page.click(button)
    return download.value.path()


def test_lines_follow_the_fields_and_the_spec_gives_them_again(page, run):
    lines = after(page, lambda: page.fill("[name=include]", "river, Lumo"))
    assert all("river" in line.lower() and "Lumo" in line for line in lines)
    after(page, lambda: page.select_option("[name=style]", "verse"))
    after(page, lambda: page.select_option("[name=emotion]", "joy"))
    page.click("#sound summary")
    after(page, lambda: page.check("[value=alliteration]"))
    before = after(page, lambda: page.fill("[name=syllables]", "8"))
    expect(page.locator("#lines .counts").first).to_have_text(f"{len(before[0])} characters · 8 syllables")
    assert page.locator("#lines .bar").first.locator("span").count() >= 2
    page.click("#weights summary")
    weighted = after(page, lambda: page.fill("#weight-unusual", "5"))
    others = after(page, lambda: page.click("#shuffle"))
    assert before != weighted != others
    assert run("generate", saved(page, "#export-spec")).out.splitlines() == others
    rows = saved(page, "#export-csv").read_text("utf-8-sig").splitlines()
    assert (rows[0], len(rows)) == ("text,score,words,characters,syllables", 11)


def test_a_clash_shows_beside_its_fields(page):
    page.fill("[name=include]", "extraordinary")
    page.fill("[name=characters]", "10")
    expect(page.locator("[aria-invalid=true]")).to_have_count(2)
    expect(page.locator(".clash").first).to_contain_text("cannot")
    after(page, lambda: page.fill("[name=characters]", "60"))
    expect(page.locator(".clash")).to_have_count(0)


def test_locking_and_redoing_by_keyboard(page):
    first = shown(page)[0].split()
    page.locator("#lines .word").first.focus()
    for key in ("ArrowRight", "Enter", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".locked")).to_be_focused()
    lines = after(page, lambda: page.get_by_text("Redo the rest").press("Enter"))
    assert len(set(lines)) > 1
    assert all(len(line.split()) == len(first) and line.split()[1] == first[1] for line in lines)
    assert after(page, lambda: page.keyboard.press("Enter"))[0].split() == first


def test_a_word_has_alternatives(page):
    line = shown(page)[0].split()
    at = max(range(len(line)), key=lambda at: len(line[at]) * ("coffee" not in line[at].lower()))
    page.locator("#lines > li").first.locator(".word").nth(at).click()
    choice = page.locator("#word-menu .others button").first
    word = choice.text_content()
    choice.click()
    changed = shown(page)[0].split()
    assert changed[at].startswith(word)
    assert changed != line
    assert changed[at + 1 :] == line[at + 1 :]


def test_more_like_one_line(page):
    line = shown(page)[2]
    lines = after(page, lambda: page.get_by_text("More like this").nth(2).click())
    assert line not in lines
    assert all(abs(len(other.split()) - len(line.split())) <= 1 for other in lines)


def test_own_lines_stay_text_and_stars_outlast_a_reload_and_tune(page):
    page.fill("#own", "=1+1 <img src=x> tea")
    expect(page.locator("#own-result .breaks")).to_contain_text("lacks coffee")
    expect(page.locator("#own-result .text")).to_have_text("=1+1 <img src=x> tea")
    page.click("#own-result .star")
    sixth = shown(page)[5]
    page.locator("#lines .star").nth(5).click()
    page.reload()
    expect(page.locator("#stars .text")).to_have_text(["=1+1 <img src=x> tea", sixth])
    assert "\n'=1+1" in saved(page, "#export-stars").read_text("utf-8-sig")
    expect(page.locator("#lines > li")).to_have_count(10)
    page.locator("#stars .star").first.click()
    assert after(page, lambda: page.click("#tune")).index(sixth) < 5


def test_the_other_tabs(page):
    page.click("text=Shorten")
    page.fill("#shorten [name=max_words]", "8")
    expect(page.locator("#shorten .text").first).to_contain_text("hospital will close")
    expect(page.locator("#shorten del").first).to_be_visible()
    page.check("[name=headline]")
    expect(page.locator("#shorten .text").first).to_contain_text("Hospital to close")
    page.get_by_role("tab", name="Shorten").press("ArrowRight")
    expect(page.locator("#summarise mark").first).to_contain_text("harbour wall")
    assert len(page.text_content("#summarise .text").split()) <= 40
    page.fill("#summarise [name=query]", "vaccine side effects")
    expect(page.locator("#summarise .breaks")).to_contain_text("does not seem to cover the query")
    page.click("text=Chinese")
    page.fill("#segment [name=text]", "😀我们明天去图书馆")
    expect(page.locator(".cuts span")).to_have_text(["😀", "我们", "明天", "去", "图书馆"])


def test_nothing_overflows_a_phone(page):
    page.set_viewport_size({"width": 340, "height": 700})
    for tab in page.get_by_role("tab").all():
        tab.click()
        assert page.evaluate("document.documentElement.scrollWidth") <= 340
