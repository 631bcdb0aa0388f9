"""Plain text from marked-up text, labels and block markers."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gengine.lm.english.markup import block_marker, plain, speaker_label
from gengine.lm.english.text import document_sentences

PIECES = [
    *"*_`~[]()<>{}\\!. \n\ra1²", "**", "~~", "``", "```\n", "\n\n", "- ", "[1]", "[^a]", "](x)", "word", "Word", "<b>",
    "</b>", "<s>", "</s>", "<br>", "<sup>", "</sup>", '<a b="', "http://", "\x1b", "\x1b[1m", "\x1b]", "[a]: ", ": ",
]  # fmt: skip
WRAPPERS = ["*{}*", "**{}**", "_{}_", "__{}__", "<b>{}</b>", "[{}](https://example.org/a_(b))", "~~{}~~"]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("\x1b[1;32mThe board\x1b[0m met.\x1b[K\x1b(B", "The board met."),
        ("See \x1b]8;;https://example.org\x1b\\the plan\x1b]8;;\x07.", "See the plan."),
        ("**\x1b[31mStop\x1b[0m** now.", "Stop now."),
        ("It is in England.[1] It was built in 1850.[2][3]", "It is in England. It was built in 1850."),
        ("It is old[citation needed] and tall.[^1]", "It is old and tall."),
        ("It works [1], [2-4] and lasts [5] [6, 7].", "It works, and lasts."),
        ("England[1] has rates[2] that fell in 1990[3].", "England has rates that fell in 1990."),
        ("It is old.¹ It has towers²³ and 40 m².⁴", "It is old. It has towers and 40 m²."),
        ("It is old.[[1]](#cite-1) It is tall.<sup>2</sup>", "It is old. It is tall."),
        ("He wrote “teh” [sic][1] twice.", "He wrote “teh” [sic] twice."),
        ("It is *very* **old**, ***truly*** _so_.", "It is very old, truly so."),
        ("***Really** old*, **Note:**this", "Really old, Note:this"),
        ("Run `a_b *c* [1]` or ``x`y``.", "Run a_b *c* [1] or x`y."),
        ('See [the **plan**](https://a.org/x_(y) "Title") and ![a map](m.png).', "See the plan and a map."),
        ("[![Logo](l.png)](https://a.org) at <https://a.org/_x_>", "Logo at https://a.org/_x_"),
        ("[https://a.org](https://a.org) or **https://a.org/b**.", "https://a.org or https://a.org/b."),
        ("See [the plan][p].\n\n[p]: https://a.org", "See the plan.\n\n[p]: https://a.org"),
        ("See [the plan][1].\n\n[1]: https://a.org", "See the plan.\n\n[1]: https://a.org"),
        ('A <B>big</B> <a href="x">win</a>,<br>on the 4<sup>th</sup>.', "A big win, on the 4th."),
        (r"Five \*stars\*", "Five *stars*"),
        ("It is ~~not~~ open on ~~Monday~~.", "It is open on."),
        ("~~Monday~~ Tuesday costs <del>$10</del> $8, ~~$3~~$2.", "Tuesday costs $8, $2."),
        ("It is \x1b[9mnot \x1b[0mopen at ~~https://a.org~~home.", "It is open at home."),
        ("- ~~Buy milk~~\n- **~~Eggs~~** Tea", "- \n- Tea"),
        ("It is ~~not\r\nat all~~ *open\nnow*.", "It is\r\nopen\nnow."),
        ("## **Plan**\n\n* one *two*\n> - [x] `three`", "## Plan\n\n* one two\n> - [x] three"),
    ],
)
def test_markup_goes(source, text):
    assert plain(source).text == text


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Nothing to see.",
        "He wrote “teh” [sic] at [10:02] in [2019].",
        "Set a[1], items[0], argv[1] and my_list[2][3] or m[i][1] and f[k](x).",
        "As shown in [3], it lies in [0, 1].",
        "It is 40 m², 3 km³, 9 metres², 10⁶, 10<sup>6</sup>, (a+b)² or ¹⁴C.",
        "Use snake_case_name, _private, __init__.py and self._a_ here.",
        "5 * 3 * 2, 2*3*4, x**2 + y**2 and (a)*(b)*(c)",
        "Delete *.txt, *.* and C:\\tmp\\*.log (*) and (*).",
        "See https://a.org/_x_/*y*/~z?a[1]=b and www.a.org/_b_/c.",
        "Hi {first_name}, {_x_} and {{ *y* }}.",
        "If x<a and b>c, use the <b> tag or write to <li@a.org>.",
        "``Yes,'' he said, ``no.'' I don`t and can`t.",
        "About ~5 to ~7, card ****1234, name ____.",
        "* * *\n***\n*one\n\ntwo*",
        "```python\nx = *a* + b.c[1]\n```",
    ],
)
def test_what_only_looks_like_markup_stays(text):
    assert plain(text) == (text, range(len(text)))


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_offsets_lead_back_and_line_breaks_stay(source):
    text, offsets = plain(source)
    assert list(offsets) == sorted(set(offsets))
    assert all(source[at] == kept or (kept == " " and "<br>" in source) for kept, at in zip(text, offsets, strict=True))
    assert re.findall("[\r\n]", text) == re.findall("[\r\n]", source)


@given(st.lists(st.tuples(st.sampled_from(["old", "the mill", "a_b"]), st.permutations(WRAPPERS), st.integers(0, 2))))
def test_the_words_are_those_that_a_markdown_parser_shows(phrases):
    source = "So"
    for phrase, wrappers, depth in phrases:
        for wrapper in wrappers[:depth]:
            phrase = wrapper.format(phrase)
        source += " " + phrase
    html = MarkdownIt("commonmark").enable("strikethrough").renderInline(source)
    assert plain(source).text == " ".join(re.sub("<s>.*?</s>|<.*?>", "", html).split())


@pytest.mark.parametrize(
    "piece", [*PIECES, "*a ", "[a](", "a.[1]", "[1,", "_a", "a._", "://", "[a ", "<s>a", "~~a~~ ", "a.Bc", "¹,", "www."]
)
def test_a_long_run_of_one_mark_is_read(piece):
    """In quadratic time this would take minutes."""
    text = piece * 3_200 + "[" + "</s>" * 3_200
    assert len(plain(text).text) <= len(text)
    assert max(speaker_label(text), block_marker(text)) <= len(text)
    assert all(span.end <= len(text) for span in document_sentences(text))


@pytest.mark.parametrize(
    "label",
    [
        "Tom: ", "DR. LEE (chair): ", "[10:02] priya_k: ", "Update: ", "Q: ", "Speaker 2:\t", "Émile van der Berg: ",
        "10:02 AM Mary-Jane O'Neil: ", "Tom [00:01:12]: ", "@sam:  ",
    ],
)  # fmt: skip
def test_speaker_labels(label):
    assert speaker_label(label + "We agree: March 17.") == len(label)


@pytest.mark.parametrize(
    "line",
    [
        "", "He said: no.", "There is one rule: wait.", "We told Tom: wait.", "10:02 is too early.",
        "At 10:02 we left.",
        "https://a.org: a site", "John 3:16 is a verse.", "It failed. Tom: why?", "Thanks. Tom: why?", "Tom agreed.",
    ],
)  # fmt: skip
def test_what_is_no_speaker_label(line):
    assert speaker_label(line) == 0


@pytest.mark.parametrize("marker", ["", "  ", "- ", "* ", "• ", "12. ", "3) ", "- [ ] ", "> ", ">> ", "## ", "\t> 1. "])
@pytest.mark.parametrize("text", ["Mix it.", "-5 is cold", "*So* true", "3.5 million", "#1 fan", "1990. Then", ">5 mg"])
def test_block_markers(marker, text):
    assert block_marker(marker + text) == len(marker)
