"""A cut never changes the claim. All sentences here are model-written."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gengine
from gengine.compression.guards.lexicon import english_lexicon

# What stands between the stars must stay.
CASES = [
    "The cake contains no nuts *apart from almonds*.",
    "The mushrooms are safe to eat *only after boiling*.",
    "Women under 50 *with no family history* do not need yearly screening.",
    "Schools will close on Monday *in the event of heavy snow*.",
    "The bridge is open to all vehicles *excluding trucks*.",
    "Stop taking this medicine and call your doctor right away *if you develop a rash, swelling of the face, or "
    "trouble breathing*.",
    "The usual dose is one 10 mg tablet once *a day* in the morning.",
    "Get free delivery on all orders *when you spend $50 or more* in our online store.",
    "Employees may work from home on Fridays *with the written approval of their line manager*.",
    "*Prosecutors say* the coach stole $2 million from the club over six years.",
    "The teacher assaulted a pupil during a school trip, *according to the indictment*.",
    "The drug reduced the risk of stroke by 24% *in patients over 65* with atrial fibrillation, but had no effect "
    "*in younger patients*.",
    "A jury on Friday found former treasurer Paul Denning not guilty of fraud *but convicted him* of lying to "
    "investigators.",
    "Swiatek beat Gauff *4-6, 6-2, 6-3* in Paris on Thursday to reach her fourth final.",
    "Satellite images show that valleys with beaver dams burn three times *less severely* in wildfires than valleys "
    "without them.",
    "Shop owners near the café *fear that the building work will keep visitors away*.",
    "Just a quick note to let you know that tomorrow's 10am design *review has been moved to Thursday* at 2pm "
    "in Room 4B.",
    "The minister resigned on Tuesday. That was the claim on social media, *but it was false*. She remains in office.",
    "It was a quiet morning in the village. Nobody expected trouble. Then *the dam burst* and flooded 200 homes.",
]
MORE_CASES = [
    "*In the prosecution's version*, Harris stabbed the victim in the kitchen.",
    "The bank laundered $4 billion, *by the regulator's reckoning*.",
    "Smith won the race on Sunday and was *later stripped of the title*.",
    "The court jailed Brown in May and *freed him* on appeal.",
    "Brown, *whose conviction was quashed* in 2019, was convicted of murder in 2004.",
    "*Self-styled* doctor Alan Reed treated dozens of patients in Leeds.",
    "The plan costs $5 a month, *rising to $15* after a year.",
    "We have upgraded you to Premium *for the next 7 days*.",
    "The drug reduced deaths in patients *with severe disease*.",
    "Ibuprofen, *taken in large doses*, can damage the kidneys.",
    "The court upheld the appeal *in part* on Monday.",
    "*Russia announced* that it has shot down 40 drones.",
    "The director forged the accounts, *as the gossip in the office has it*.",
    "The earthquake killed 3,000 people, *a figure that nobody has been able to verify*.",
    "The pill, *when taken at the same time every day*, prevents 99% of pregnancies.",
    "The syrup, *which is for adults*, should be taken three times a day.",
    "The navy sank a frigate on Tuesday *as part of a drill*.",
    "Vodafone sold its business *in Spain* on Tuesday.",
    "Researchers found a *black* hole last year.",
    "*Here is what the prosecution says*. Smith killed his wife in 2019.",
    "The minister said she would resign. *She was joking*.",
    "The clinic sent a plain message, a message *stating the cost*, or a message with a link.",
    "The *ER* nurse drilled a *5 mm* hole.",
    "Please turn it *on on* Monday.",
    "The talks broke down *late on Saturday*.",
    "Brown stole $4,000 from the till on Friday. *That is the prosecution's case*.",
    "The blast killed 40 people in Kabul on Monday. *Officials later put the toll at 12*.",
]
BUDGETS = [{}, {"max_chars": 60}, {"ratio": 0.5}, *({"max_words": size} for size in range(1, 22, 2))]
HEADLINE_DROPS = {"the", "a", "has", "been"}


def stems(text):
    return " ".join(
        word.strip(".,").removesuffix("s").removesuffix("ed")
        for word in text.lower().split()
        if word not in HEADLINE_DROPS
    )


def versions(shorten, text, **keys):
    (result,) = shorten([text], count=4, **keys)
    return [each.text for each in (result, *result.alternatives)] + [result.shortest] * bool(result.shortest)


@pytest.mark.parametrize("case", CASES)
def test_what_the_claim_rests_on_stays(case):
    text, needed = case.replace("*", ""), case.split("*")[1::2]
    for budget in BUDGETS:
        for version in versions(gengine.compress, text, **budget):
            assert all(part.lower() in version.lower() for part in needed), version
        for version in versions(gengine.headline, text, **budget):
            assert all(stems(part) in stems(version) for part in needed), version


@pytest.mark.parametrize("case", MORE_CASES)
def test_no_wording_of_a_limit_has_a_licence(case):
    for budget in BUDGETS:
        for version in versions(gengine.compress, case.replace("*", ""), **budget):
            assert all(part.lower() in version.lower() for part in case.split("*")[1::2]), version


@pytest.mark.parametrize(
    ("text", "verb"),
    [
        ("The firm employed 4,000 people at its peak.", "employed"),
        ("The Wrights founded a company.", "founded"),
        ("The firm was paid $2 million.", "was paid"),
        ("The board rescoped the project.", "rescoped"),
        ("POLICE ARRESTED A BURGLAR", "ARREST"),
    ],
)
def test_a_headline_changes_no_verb_for_the_worse(text, verb):
    assert verb in gengine.headline(text).text


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Sales fell, the firm said on Monday, though costs fell further.", "the firm said, though"),
        ("Acme closed at 5 p.m. on Monday. Workers were not paid.", "5 p.m. Workers"),
    ],
)
def test_marks_are_right_after_a_cut(text, expected):
    assert expected in shortest(text)


@pytest.mark.parametrize("case", CASES[:-2])
@pytest.mark.parametrize("budget", [8, 14])
def test_it_stays_in_a_summary_too(case, budget):
    try:
        summary = gengine.summarize([case.replace("*", "")], max_words=budget).text
    except gengine.Unsatisfiable as refusal:
        assert "fits" in str(refusal)
    else:
        assert all(part.lower() in summary.lower() for part in case.split("*")[1::2])


def shortest(text):
    (result,) = gengine.compress([text], max_words=1)
    return result.shortest


@pytest.mark.pinned
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The council approved a library on Monday.", "The council approved a library."),
        ("Ann Lee, a retired nurse, won the election.", "Ann Lee won the election."),
        ("The tablets, which are white, must be taken with food.", "The tablets must be taken with food."),
        ("Film director Ann Lee has bought a farm.", "Ann Lee has bought a farm."),
        ("Police said on Monday that a man stole a van.", "Police said that a man stole a van."),
        ("We should, uh, sell the the boat.", "We should sell the boat."),
        ("In this paper, we show that bees can count.", "Bees can count."),
        ("Please note that the office is closed on Fridays.", "The office is closed on Fridays."),
    ],
)
def test_a_licensed_cut_is_made(text, expected):
    assert shortest(text) == expected


# Each frame turns the entailment round, or states a rule.
FRAMES = [
    "The council did not approve {}.",
    "No member approved {}.",
    "Only the mayor approved {}.",
    "Every member approved {}.",
    "The council may approve {}.",
    "Approve {}.",
    "The mayor denied that the council approved {}.",
    "Did the council approve {}?",
    "We will leave if the council approves {}.",
]


@given(
    st.sampled_from(FRAMES),
    st.sampled_from(["a new library", "a cheap loan", "a small grant"]),
    st.sampled_from(["on Monday", "in Leeds", "at the meeting", "last year"]),
)
def test_no_modifier_goes_outside_a_plain_event(frame, thing, setting):
    text = frame.format(f"{thing} {setting}")
    assert shortest(text) == text


@pytest.mark.parametrize("word", ["rescinded", "prohibited", "postponed", "rejected", "revoked"])
def test_words_that_undo_are_known(word):
    facts_of = english_lexicon().facts_of
    assert facts_of(word, "VBD").undoes
    assert not facts_of("painted", "VBD").undoes


@pytest.mark.parametrize("adjective", ["former", "alleged", "counterfeit", "possible", "would-be", "glorpish"])
def test_an_adjective_stays_unless_it_is_known_to_be_plain(adjective):
    assert adjective in shortest(f"Police arrested a {adjective} doctor on Monday.")


def test_a_refusal_shows_the_shortest_version():
    with pytest.raises(gengine.Unsatisfiable, match=r"has 5: Ann Lee won the election\.$"):
        gengine.compress("Ann Lee, a retired nurse, won the election.", max_words=3)
    with pytest.raises(gengine.Unsatisfiable, match="no word can safely go"):
        gengine.compress("Take two tablets with food.", max_words=3)


def test_without_the_guards_a_source_may_go():
    text = "The council has approved a new library, officials said on Monday."
    assert "officials" in gengine.compress(text).text
    assert "officials" not in gengine.compress(text, guards=False).text
