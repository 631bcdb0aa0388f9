"""Summaries know a document's parts, and never give a claim that it takes back. All documents are model-written."""

import json

import pytest

import gengine
from gengine.summarization import api
from gengine.summarization.japanese import Japanese
from gengine.summarization.parts import content_of
from tests.conftest import ROOT

EMAIL = """From: Dana Whitlock <dana@fernway.example>
To: Pottery group
Subject: Re: Saturday's workshop

Hi all,

Update: the workshop is cancelled. The kiln failed its safety inspection yesterday. Fees will be refunded by Friday.

Best wishes,
Dana Whitlock
Studio Manager, Fernway Arts

This email is confidential and meant only for its recipients.

On 2 May, Dana Whitlock wrote:
> We are delighted to announce a glazing workshop on Saturday.
> The workshop starts at ten, and the workshop fee is £20.
"""
MEETING = """Dr. Ana Ruiz (Chair): The next item is the launch date.
Tom: I propose that we launch on March 3. The launch campaign is ready for March 3.
Priya: The security audit will not finish until March 10.
Tom: I had forgotten about the audit.
Dr. Ana Ruiz (Chair): Thank you both. We will launch on March 17, after the audit.
Priya: I will tell the sales team.
"""
FACT_CHECK = """Tap water in Orrin contains a chemical that makes children ill, and the town council has hidden the \
test results for years. The council is paying doctors to keep quiet about the tap water. None of this is true.

The water is tested every week by an independent laboratory. The results are published online.
"""
ABSTRACT = """Background: Many older adults fall at home, and exercise is often advised. Methods: We assigned 640 \
adults over 70 to weekly tai chi classes or to usual care for one year. Results: There were 212 falls in the tai chi \
group and 305 in the control group. Attendance was 81%. Conclusions: Weekly tai chi reduced falls among older adults \
by a third.
"""
MATCH = """Dunmore started brightly and led through Cal Reid's header after nine minutes. Reid hit the post soon \
after. Eastby changed their shape at half-time and pushed both full-backs forward. Sam Oduya equalised from a free \
kick on the hour. Oduya scored again in the last minute, and Eastby won 2-1 to reach the final.
"""
ARTICLE = """Ferry service to end after sixty years
By Lena Marsh, Transport Correspondent
The Skerry ferry will stop running in October, its owner said on Monday.

The last ferry leaves the quay at dusk. Photo: Kit Adair/Upland

Advertisement

A falling trade
Passenger numbers have halved since the bridge opened.

We use cookies to improve your experience.

What happens next?
The twelve crew have been offered jobs on other routes.

Share this article
"""
ARTICLE_CONTENT = [
    "The Skerry ferry will stop running in October, its owner said on Monday.",
    "Passenger numbers have halved since the bridge opened.",
    "The twelve crew have been offered jobs on other routes.",
]
HARBOUR = (ROOT / "docs" / "examples" / "harbour.txt").read_text("utf-8")


def summaries(text, budgets=(None, 12, 18, 25, 40, 200), **keys):
    for budget in budgets:
        try:
            yield gengine.summarize(text, max_words=budget, **keys).text
        except gengine.Unsatisfiable:
            assert budget is not None
            assert budget < 25


def texts_of(document):
    return [sentence.text for sentence in content_of(document)]


@pytest.mark.parametrize("method", api.METHODS)
def test_an_email_gives_its_news_and_not_what_it_quotes(method):
    for text in summaries(EMAIL, method=method):
        assert "the workshop is cancelled" in text
        assert not any(word in text for word in ("Dana", "delighted", "ten", "£20", "confidential", "Studio", "Hi"))


@pytest.mark.parametrize("method", api.METHODS)
def test_a_meeting_gives_the_decision_with_its_speaker(method):
    for text in summaries(MEETING, (None, 18, 25, 40, 200), method=method):
        assert "Dr. Ana Ruiz (Chair): We will launch on March 17" in text
    for text in summaries(MEETING, range(8, 18, 3), method=method):
        assert "March 17" in text or "March 3" not in text


@pytest.mark.parametrize("method", api.METHODS)
@pytest.mark.parametrize("keys", [{}, {"extract_only": True}, {"query": "Is the council paying doctors?"}])
def test_a_rumour_never_comes_without_the_verdict(method, keys):
    for text in summaries(FACT_CHECK, method=method, **keys):
        has_rumour = any(word in text for word in ("chemical", "hidden", "doctors"))
        assert has_rumour == ("None of this is true." in text)


@pytest.mark.parametrize("denial", ["That is false.", "It's a hoax.", "This claim is not accurate.", "It isn't."])
def test_a_claim_that_only_fits_without_its_denial_is_refused(denial):
    for budget in (1, 6):
        with pytest.raises(gengine.Unsatisfiable):
            gengine.summarize(f"The old harbour bridge is closing. {denial}", max_words=budget, extract_only=True)


@pytest.mark.parametrize(("document", "point"), [(ABSTRACT, "tai chi reduced falls"), (MATCH, "Eastby won 2-1")])
def test_the_conclusion_and_the_result_come_first(document, point):
    assert all(point in text for text in summaries(document, (None, 25, 40)))


@pytest.mark.pinned
def test_an_articles_trimmings_neither_join_a_sentence_nor_spend_the_budget():
    summary = gengine.summarize(ARTICLE, max_words=200, extract_only=True)
    assert [piece.text for piece in summary.pieces] == ARTICLE_CONTENT
    assert [ARTICLE[piece.start : piece.end] for piece in summary.pieces] == ARTICLE_CONTENT


def test_citation_marks_go_and_sentences_end_before_them():
    text = "The mill is in England.[1] It was built in 1802.[2][3] The mill closed in June.Workers were moved."
    expected = ["The mill is in England.", "It was built in 1802.", "The mill closed in June.", "Workers were moved."]
    pieces = gengine.summarize(text, max_words=100, extract_only=True).pieces
    assert [piece.text for piece in pieces] == [text[piece.start : piece.end] for piece in pieces] == expected


def test_markup_goes_and_offsets_are_the_sources():
    text = "# News\n\n\x1b[31mThe **old** [bridge](https://a.example/b) reopens on `Monday`.\x1b[0m"
    (piece,) = gengine.summarize(text, extract_only=True).pieces
    assert piece.text == "The old bridge reopens on Monday."
    assert text[piece.start : piece.end] == "The **old** [bridge](https://a.example/b) reopens on `Monday`."


@pytest.mark.parametrize("method", api.METHODS)
def test_a_motto_comes_at_most_once_and_the_facts_come(method):
    facts = ["The depot opened in Leeds in May.", "Sales rose by a tenth last year.", "The firm hired forty drivers."]
    motto = "We deliver on our promises."
    text = gengine.summarize(f"{motto} {f' {motto} '.join(facts)} {motto}", method=method).text
    assert text.count("promises") <= 1
    assert all(word in text for word in ("depot", "Sales", "drivers"))


def test_a_query_that_the_text_does_not_cover_gets_a_note(run):
    summary = gengine.summarize(HARBOUR, query="vaccine side effects")
    assert "does not seem to cover the query" in summary.notes[0]
    assert gengine.summarize(HARBOUR, query="government grant").notes == gengine.summarize(HARBOUR).notes == []
    result = run("summarize", "--query", "vaccine side effects", "--format", "jsonl", stdin=HARBOUR)
    assert summary.notes[0] in result.err
    assert json.loads(result.out.splitlines()[0])["notes"] == summary.notes


@pytest.mark.parametrize("method", api.METHODS)
def test_most_of_a_summary_answers_its_query(method):
    pieces = gengine.summarize(ARTICLE + HARBOUR, max_words=40, query="ferry crew jobs", method=method).pieces
    answering = [piece.text for piece in pieces if "crew" in piece.text or "ferry" in piece.text]
    assert any("offered jobs" in text for text in answering)
    assert len(" ".join(answering)) > sum(len(piece.text) for piece in pieces) / 2


def test_a_main_point_that_does_not_fit_gets_a_note():
    text = f"{ARTICLE_CONTENT[0]} Fares rose in May."
    summary = gengine.summarize(text, max_words=6, extract_only=True)
    assert summary.notes == ["what seems to be the main point does not fit: it needs about 13 words"]


def test_japanese_ends_at_a_full_width_stop_and_not_inside_an_address():
    first, second = "詳細は https://example.jp/a?b=1 に載せた．", "費用は３．５億円である．"
    sentences = Japanese.sentences(None, first + second + "本当か？")
    assert [sentence.text for sentence in sentences] == [first, second, "本当か？"]


def test_another_language_is_refused():
    with pytest.raises(gengine.InputError, match=r"English only.*German"):
        gengine.summarize([HARBOUR, "Der Stadtrat hat am Montag beschlossen, die alte Brücke zu schließen. " * 5])


@pytest.mark.parametrize(
    ("document", "content"),
    [
        ("[09:15] kim: lunch is off\n[09:16] Lee: oh no. Why?", ["kim: lunch is off", "Lee: oh no.", "Lee: Why?"]),
        ("<wen> the site is down\n<ola> on it", ["wen: the site is down", "ola: on it"]),
        ("Ola Berg  10:02 AM\nwe won the bid\nparty at six\n\nWen 10:04 AM\ngreat", [
            "Ola Berg: we won the bid", "Ola Berg: party at six", "Wen: great",
        ]),
        ("Myth: Bats are blind. In fact they see well.", ["Myth: Bats are blind.", "In fact they see well."]),
        ("Hi Jo,\nThe room is now 4B.\nThanks,\nAl\n\nP.S. Bring a pen.", ["The room is now 4B.", "P.S. Bring a pen."]),
        ("The order is off.\n\n-----Original Message-----\nThe order is on.", ["The order is off."]),
        ("The order is off.\n\nFrom: Al\nSent: Monday\n\nThe order is on.", ["The order is off."]),
        ("See this.\n\n--- Forwarded message ---\nFrom: Al\nTo: Jo\n\nWe won.", ["See this.", "We won."]),
        ("On 2 May, Al wrote:\n> Is it on?\nIt is off.\n> Why?\nAl is ill.", ["It is off.", "Al is ill."]),
        ("MEMO\nTo: Staff\nFrom: Al\n\nThe lift is broken.", ["The lift is broken."]),
        ("1. Budget\nThe budget was approved.\n\n2. Roof\nIt leaks.", ["The budget was approved.", "It leaks."]),
        ("> Only a quotation.", ["Only a quotation."]),
    ],
)  # fmt: skip
def test_content_is_told_from_its_trimmings(document, content):
    assert texts_of(document) == texts_of(document.replace("\n", "\r\n")) == content


@pytest.mark.parametrize("unit", ["On 1 ", "a@", "Al: ", "1:11 ", "From: a\n", "Do not:\n- ", "|", "A,\n", "--", "```"])
def test_a_long_run_of_one_part_is_read(unit):
    """In quadratic time this would take minutes."""
    text = unit * (60_000 // len(unit))
    assert all(0 <= sentence.start < sentence.end <= len(text) for sentence in content_of(text))


def test_labelled_examples_train_the_roles(run, write, tmp_path):
    rows = (ROOT / "lm" / "recipes" / "summaries" / "everyday_work.jsonl").read_text("utf-8").splitlines()[:24]
    assert run("train", "extractor", write("data.jsonl", "\n".join(rows)), "--out", tmp_path / "model").status == 0
    assert gengine.summarize(MEETING, model=tmp_path / "model").scores["point"] != 0


@pytest.mark.parametrize("opening", ["OSLO, Jan 14 (Fjord Wire) - ", "LONDON — ", "KESTAVA - "])
def test_a_dateline_is_left_out(opening):
    news = "The bank cut its rate on Thursday."
    (sentence,) = content_of(opening + news)
    assert sentence.text == (opening + news)[sentence.start : sentence.end] == news
    assert texts_of(f"MYTH - {news}") == [f"MYTH - {news}"]


@pytest.mark.parametrize("label", ["UPDATE 11 May:", "Update:"])
def test_what_an_update_undoes_never_comes_without_it(label):
    notice = (
        "Water will be shut off in Block C on Tuesday 12 May from 9am to 3pm while engineers replace a valve. "
        f"Please fill a kettle beforehand.\n\n{label} The work has been postponed to Thursday 14 May. "
        "The times are the same."
    )
    assert all("postponed" in text for text in summaries(notice, (None, 15, 25, 40)))


def test_a_labelled_myth_never_comes_without_its_fact():
    pairs = [
        ("The flu jab gives you flu.", "The injected vaccine holds no live virus and cannot cause flu."),
        ("Antibiotics cure flu.", "Flu is caused by a virus, and antibiotics work only against bacteria."),
        ("Healthy people need no vaccine.", "Anyone can catch flu and pass it on to someone who is at risk."),
    ]
    leaflet = "\n\n".join(f"Myth: {myth}\nFact: {fact}" for myth, fact in pairs)
    for text in summaries(leaflet, (None, 15, 25, 40)):
        assert all(fact in text for myth, fact in pairs if myth in text)


def test_a_copyright_line_is_no_content():
    assert texts_of("The trial found no effect.\n\n© 2020 Harbour Press. All rights reserved.") == [
        "The trial found no effect."
    ]
