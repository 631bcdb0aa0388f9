"""Tokens, sentences, lemmas, inflections and pronunciations."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gengine.lm.english.numbers import number_words
from gengine.lm.english.phonetics import is_vowel
from gengine.lm.english.text import document_sentences, split_sentences, token_texts, tokenize, tokenize_sentences
from gengine.lm.pack.pack import english_morphology, english_pronouncer

TEXTS = st.lists(st.sampled_from([*"abI.n't’ \n\r\t-!?\"1,{}é@/我", "Dr.", "e.g.", "cannot", "www."]), max_size=40).map(
    "".join
)


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("Don't touch Ann's low-cost kit!", "Do n't touch Ann 's low-cost kit !"),
        ("I cannot pay $4.5 million (or 1,200).", "I can not pay $ 4.5 million ( or 1,200 ) ."),
        ("See https://example.org/a?b=1, or li@example.org.", "See https://example.org/a?b=1 , or li@example.org ."),
        ("Dr. O'Neil left the U.S. at five o'clock...", "Dr. O'Neil left the U.S. at five o'clock ..."),
        ("We’re in {town}.", "We ’re in {town} ."),
    ],
)
def test_tokens(text, tokens):
    assert token_texts(text) == tokens.split()


@given(TEXTS)
def test_offsets_are_exact_and_no_character_is_lost(text):
    tokens = tokenize(text)
    assert all(text[token.start : token.end] == token.text for token in tokens)
    assert "".join(token.text for token in tokens) == "".join(text.split())
    assert [token for sentence in tokenize_sentences(text) for token in sentence] == tokens


def test_sentences():
    text = "Dr. Okafor grows hardy crops (e.g. barley) on approx. 40 acres. She said, “The soil is poor.” Yields rose."
    assert [sentence.text[:8] for sentence in split_sentences(text)] == ["Dr. Okaf", "She said", "Yields r"]
    assert len(split_sentences("A title\r\n\r\nWrapped\r\nText goes on. It ends in the U.S. The end.")) == 4


@pytest.mark.parametrize(
    "sentences",
    [
        ["The mill closed in June.", "Workers were moved."],
        ["The mill closed in 1990.", "It's a museum now."],
        ["Did the mill close?", "Nobody knows."],
        ["Sales fell by 12%.", "However, costs fell too."],
        ["It was sold to Acme Inc.", "The price is secret."],
        ["He said, “It is over.”", "Nobody moved."],
        ["It is in England.[1]", " It was built …[2][3]", " Few go there.[citation needed]"],
        ["It is in England.[1]", "It is old.¹", " He called it “a ruin.”[^2]", " It stands."],
        ["We wrote it in ASP.NET last year."],
        ["We wrote it in ASP.Net last year."],
        ["You can order at example.Com or by phone."],
        ["Please open the file Report.Docx or notes.txt first."],
        ["Please open the file docs/Read.Me first."],
        ["You can then call Console.WriteLine or java.util.List or Math.Abs(x) here."],
        ["We spoke to Mr.Smith in St.Louis about the U.S.Army and J.Smith today."],
        ["It was sold in the U.S.[1] and in Canada."],
    ],
)
def test_sentences_end_without_a_space_and_after_citation_marks(sentences):
    expected = [sentence.strip() for sentence in sentences]
    assert [sentence.text for sentence in split_sentences("".join(sentences))] == expected
    assert [sentence.text for sentence in document_sentences("".join(sentences))] == expected


def test_list_markers_are_no_part_of_a_sentence_but_a_wrapped_number_is():
    def sentences(text):
        return [sentence.text for sentence in document_sentences(text)]

    assert sentences("1. Mix it.\n2. Bake it.\n- [x] Buy eggs\n> > Done") == ["Mix it.", "Bake it.", "Buy eggs", "Done"]
    wrapped = "The founder of the mill retired when he turned\n65. His son took over."
    assert sentences(wrapped) == ["The founder of the mill retired when he turned 65.", "His son took over."]


@pytest.mark.parametrize(
    ("lemma", "tag", "form"),
    [
        ("wake", "VBD", "woke"), ("shine", "VBG", "shining"), ("stop", "VBD", "stopped"), ("try", "VBZ", "tries"),
        ("child", "NNS", "children"), ("box", "NNS", "boxes"), ("happy", "JJR", "happier"), ("good", "JJS", "best"),
        ("prefer", "VBG", "preferring"), ("hope", "VBD", "hoped"), ("blorp", "VBG", "blorping"),
    ],
)  # fmt: skip
def test_inflection_and_lemma_are_inverses(lemma, tag, form):
    assert english_morphology().inflect(lemma, tag) == form
    assert english_morphology().lemma(form, tag) == lemma


@pytest.mark.parametrize(
    ("word", "syllables"),
    [
        ("coffee", 2),
        ("IP", 2),
        ("Zyntra", 2),
        ("2020", 4),
        ("Brewly", 2),
        ("low-cost", 2),
        ("007", 6),
        ("café", 2),
        ("NHS", 3),
    ],
)
def test_syllables(word, syllables):
    assert sum(map(is_vowel, english_pronouncer().pronounce(word)[0])) == syllables


@given(st.text(min_size=1, max_size=12) | st.text("0123456789,.sthA'-", min_size=1, max_size=24))
def test_any_word_has_a_syllable(word):
    assert all(any(map(is_vowel, phones)) for phones in english_pronouncer().pronounce(word))


@pytest.mark.parametrize(
    ("numeral", "said"),
    [
        ("1905", "nineteen oh five"),
        ("2,005", "two thousand five"),
        ("21st", "twenty first"),
        ("3.5", "three point five"),
    ],
)
def test_numbers(numeral, said):
    assert number_words(numeral) == said.split()


def test_a_temperature_can_end_a_sentence():
    assert [span.text for span in split_sentences("It was 15°C. My dog ran.")] == ["It was 15°C.", "My dog ran."]
