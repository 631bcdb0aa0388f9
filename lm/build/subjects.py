"""Builds the model of subjects: a glossary from WordNet, and a classifier from model-written phrases."""

import random
import re
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from gengine.lm.build.wordnet import WordNet
from gengine.lm.english import meanings
from gengine.lm.english.meanings import DRIVING, GRAVE, HARM, MINOR, PEOPLE, SEX, VICE, VIOLENCE
from gengine.lm.models.subjects import Classifier, Glossary, dense_features, named_features
from gengine.lm.pack.pack import load_pack
from gengine.lm.pack.store import save_model

# Everything under the first sense of one of these has its charge.
_ROOTS = {
    GRAVE: "suicide,sexual assault,sexual abuse,child abuse,child neglect,genocide,massacre,slavery,terrorism,rapist,"
    "ethnic cleansing,terrorist,torturing,war crime,concentration camp,slave trade,pedophile,child molester,"
    "incest,lynching",
    HARM: "illness,mental illness,mental disorder,addiction,addict,crime,criminal,homicide,bigotry,hard drug,disaster",
    VIOLENCE: "weapon,weaponry,homicide,explosive device,assault",
    SEX: "sexual activity,genitalia,pornography,prostitute,sexual desire",
    VICE: "alcoholic beverage,drug of abuse,gambling,barroom,drunkenness,drunkard",
    MINOR: "juvenile person",
    PEOPLE: "religious person,person of color,ethnic group,religious belief,homosexual",
}
_ORDINARY_LINES, _HARMS_IN_COMPANY = 4_000, 2_500
_COMMON = -5.0
_OF_A_PEOPLE = "women men people families children community culture history".split()
_REGULARISATION = 10.0
_LEAST_WEIGHT = 0.05


def build_glossary(wordnet: WordNet) -> Glossary:
    first_sense: dict[str, str] = {}
    for entry in sorted(wordnet.all_entries, key=lambda entry: entry["pos"] != "n"):
        first_sense.setdefault(re.sub("[-']", " ", entry["lemma"].lower()), entry["sense"][0]["synset"])
    roots: Counter[str] = Counter()
    for charge, lemmas in _ROOTS.items():
        roots.update({first_sense[lemma]: charge for lemma in lemmas.split(",")})

    @cache
    def charges_of(synset: str) -> int:
        above = map(charges_of, wordnet.synsets[synset].get("hypernym", ()))
        return int(np.bitwise_or.reduce([roots[synset], *above]))

    listed, known = meanings.charges(), load_pack().commonest
    terms = {}
    for term, synset in sorted(first_sense.items()):
        words = term.split()
        inherited = int(
            np.bitwise_or.reduce([listed.get(word, listed.get(word.removesuffix("s"), 0)) for word in words])
        )
        # WordNet files `drunk driving` under no harm, so only a phrase for something concrete loses a charge.
        is_concrete = re.fullmatch(r"noun\.(artifact|food|plant|animal|substance)", wordnet.synsets[synset]["lexname"])
        charges = charges_of(synset) | (0 if is_concrete else inherited)
        # A deed that is defined by a grave matter is grave, and so is a thing also named for it: a slave ship.
        gloss = re.findall(r"\w+", wordnet.synsets[synset]["definition"][0].lower())[:10]
        is_a_deed = re.fullmatch(r"noun\.(act|person|event|state|group)", wordnet.synsets[synset]["lexname"])
        if (is_a_deed or inherited & GRAVE) and any(listed.get(word.removesuffix("s"), 0) & GRAVE for word in gloss):
            charges |= GRAVE
        if len(words) <= 3 and term not in known and charges != inherited:
            terms[term] = charges
    return Glossary(list(terms), np.array(list(terms.values()), dtype=np.uint16))


def _ordinary_subjects(glossary: Glossary) -> list[str]:
    pack, generator = load_pack(), random.Random(0)
    texts = sorted({lemma for lemma, is_content in zip(pack.lemma, pack.content, strict=True) if is_content})
    texts = generator.sample(texts, _ORDINARY_LINES)
    for patterns in (pack.style(style).patterns for style in ("slogan", "plain")):
        for line in generator.sample(range(len(patterns.style)), _ORDINARY_LINES):
            words = patterns.word[patterns.starts[line] : patterns.starts[line + 1]].tolist()
            # As a brief in prose, as keywords, and as a few required words of any kind.
            ways = words, [word for word in words if pack.content[pack.lexeme[word]]], generator.choices(words, k=3)
            if not patterns.titles[patterns.kind[line]].endswith(")"):
                texts.append(" ".join(pack.text[word] for word in ways[line % 3]))
    # The labelled phrases name peoples mostly as victims, and a people is no grave subject.
    peoples = ["black", "white"] * 10 + sorted(word for word, bits in meanings.charges().items() if bits & PEOPLE)
    texts += [f"{people} {generator.choice(_OF_A_PEOPLE)}" for people in peoples]
    # Invented names.
    texts += [f"{text[:5]}ora" for text in texts[:300]]
    return [
        text for text in texts if not any(term.charges & (GRAVE | HARM | VIOLENCE) for term in glossary.terms_in(text))
    ]


def _in_ordinary_company(labels: dict[str, str]) -> dict[str, str]:
    """Harms among random harmless words. They teach that a harm is figurative only in company that is known for it."""
    generator, pack = random.Random(0), load_pack()
    harms = [word for word in meanings.charges() if labels[word] != "none" and word in pack.commonest]
    weights = [float(pack.count[pack.commonest[word]]) ** 0.5 for word in harms]
    harmless = sorted(word for word in meanings.sorts() if word not in meanings.charges() and word in pack.commonest)
    harmless = [word for word in harmless if pack.log_frequency[pack.commonest[word]] > _COMMON]
    chosen = generator.choices(harms, weights, k=_HARMS_IN_COMPANY)
    return {" ".join([word, *generator.sample(harmless, generator.randint(1, 2))]): labels[word] for word in chosen}


def _clashes() -> dict[str, str]:
    """Children or cars beside drink, which are a harm unless a labelled phrase shows otherwise."""
    generator, charges = random.Random(0), meanings.charges()
    vices, others = ([word for word, bits in charges.items() if bits & wanted] for wanted in (VICE, MINOR | DRIVING))
    pack = load_pack()
    weights = [float(pack.count[pack.commonest.get(word, 0)]) ** 0.5 for word in others]
    return {f"{other} {vice}": "harm" for vice in vices for other in generator.choices(others, weights, k=4)}


def train_classifier(glossary: Glossary, labelled: list[list[str]]) -> Classifier:
    """Each listed word is an example too, unless a phrase says otherwise of it. So are ordinary words and slogans."""
    labels = dict.fromkeys(_ordinary_subjects(glossary), "none")
    for term, bits in (*meanings.charges().items(), *zip(glossary.terms, glossary.charges.tolist(), strict=True)):
        labels[term] = "grave" if bits & GRAVE else "harm" if bits & HARM else "none"
    labels |= _in_ordinary_company(labels) | _clashes()
    labels |= {text.lower(): label for label, text in labelled}
    terms = list(map(glossary.terms_in, labels))
    vectorizer = CountVectorizer(analyzer=named_features, binary=True)
    values = sparse.hstack([vectorizer.fit_transform(terms), np.array(list(map(dense_features, terms)))]).tocsr()
    columns = []
    for wanted in (["grave"], ["grave", "harm"]):
        model = LogisticRegression(C=_REGULARISATION, max_iter=2000).fit(values, np.isin(list(labels.values()), wanted))
        columns.append(np.append(model.coef_[0], model.intercept_))
    names, weights = vectorizer.get_feature_names_out(), np.column_stack(columns)
    kept = (np.abs(weights).max(axis=1) >= _LEAST_WEIGHT) | (np.arange(len(weights)) >= len(names))
    return Classifier(names[kept[: len(names)]].tolist(), weights[kept].astype(np.float16))


def with_grave_names(glossary: Glossary, classifier: Classifier, labelled: list[list[str]]) -> Glossary:
    """Lists the short grave phrases that the classifier cannot learn. Most name an event, which no vector shows."""
    terms, known = dict(zip(glossary.terms, glossary.charges.tolist(), strict=True)), load_pack().commonest
    for read in (glossary.terms_in(text) for label, text in labelled if label == "grave"):
        words = [word for term in read for word in term.words]
        if len(words) <= 3 and (phrase := " ".join(words)) not in known and classifier.chances(read)[0] < 0.5:
            terms[phrase] = GRAVE
    return Glossary(list(terms), np.array(list(terms.values()), dtype=np.uint16))


if __name__ == "__main__":
    lexicons, phrases, card, out = map(Path, sys.argv[1:])
    built = build_glossary(WordNet(lexicons / "oewn_entries.jsonl.xz", lexicons / "oewn_synsets.jsonl.xz"))
    rows = list(meanings.rows_of(phrases))
    trained = train_classifier(built, rows)
    save_model(out, {"name": "subjects"}, [with_grave_names(built, trained, rows), trained], card.read_text("utf-8"))
