"""Text in another language is refused, and English is not."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gengine.errors import InputError
from gengine.lm.build.sources import read_bank
from gengine.lm.english.language import check_english
from tests.conftest import ROOT


def is_refused(text):
    try:
        check_english(text)
    except InputError:
        return True
    return False


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("El gobierno no aprobó el viernes el plan para la nueva biblioteca.", "Spanish"),
        ("EL GOBIERNO NO APROBÓ EL PLAN PARA LA NUEVA BIBLIOTECA.", "Spanish"),
        ("政府周五没有批准新图书馆的计划。", "Chinese"),
        ("今天天气很好。", "Chinese"),
        ("我用Python写了一个web server。", "Chinese"),
        ("Le train partira demain matin à huit heures.", "French"),
        ("La réunion est reportée\x00 à jeudi prochain.\n", "French"),
        ("Die Regierung hat den Plan am Freitag nicht genehmigt.", "German"),
        ("Der Zug fährt morgen um acht Uhr ab.", "German"),
        ("Поезд отправляется завтра в восемь утра.", "Russian"),
        ("政府は金曜日に計画を承認しなかった。", "Japanese"),
    ],
)
def test_another_language_is_refused_by_name(text, language):
    with pytest.raises(InputError, match=f"English only.* {language}$"):
        check_english(text)


def test_a_sentence_that_the_detector_takes_for_a_related_language_is_refused_too():
    assert is_refused("Правительство в пятницу не одобрило план новой библиотеки.")


@pytest.mark.parametrize(
    "text",
    [
        "", "OK", "4-6, 6-2", "α = 5", "Set Δt to 5 μs.", "Take 2 tabs po bid prn.", "Lilies fold at dusk.",
        "Iga Świątek beat Karolína Muchová.", "Nguyễn Văn Thiệu met Lê Đức Thọ.", "Xi Jinping (习近平) spoke.",
        "José María Aznar met Juan Carlos de Borbón.", "Putin (Владимир Владимирович Путин) won.",
        "Serve coq au vin with pommes de terre.",
    ],
)  # fmt: skip
def test_terse_english_and_foreign_names_pass(text):
    assert not is_refused(text)


def test_the_english_in_this_repository_passes():
    rows = (ROOT / "benchmarks/sentences_working.jsonl").read_text("utf-8").splitlines()
    lines = [json.loads(row)["text"] for row in rows] + [line.text for line in read_bank(ROOT / "lm/styles/slogan")]
    assert len(lines) > 1_000
    assert list(filter(is_refused, lines)) == []


@given(st.text(st.characters(categories=["Cc", "Cs", "Cn", "Cf"]), max_size=5))
def test_unprintable_characters_change_no_verdict(noise):
    assert not is_refused(f"The council closed {noise} two libraries.")
    assert is_refused(f"Los niños juegan en el parque {noise} por la tarde.")
