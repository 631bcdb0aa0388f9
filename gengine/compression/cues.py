"""The words and relations that the guards look out for."""

import re


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


NEGATIONS = _words(
    "not n't never no nor neither none nobody nothing nowhere noone hardly barely scarcely rarely seldom"
)
SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl")
FINITE = ("VBD", "VBZ", "VBP", "MD")
GRAMMAR = frozenset(SUBJECTS) | _words(
    """det det:predet case mark aux aux:pass cop compound:prt fixed goeswith obj iobj xcomp ccomp nmod:poss cc
    cc:preconj"""
)
NEED_THEIR_OF = _words(
    """one some most many all each any both few several none half part parts percent % number lot lots majority rest
    series kind type sort couple dozens hundreds thousands millions billions pair amount range variety group total
    member members piece share lack end risk verge case process midst wake result role those"""
)
PREDICATES_WITH_OBJECTS = _words("able due likely set ready responsible aware capable subject close willing")
NEED_A_PLACE = _words(
    """put puts putting place places placed lay laid accuse accuses accused deprive deprived link linked turn turns
    turned regard regarded describe described describes prevent prevents prevented base based compare compared bring
    brings brought send sends sent set sets equip equipped attribute attributed devote devoted located aimed
    live lives lived reside resides resided stay stays stayed found get"""
)
# Straight after a verb with no object, these usually complete it.
GOVERNED = _words("for of with about into to")
PARTICLES = _words("on off out up down in back away over ahead forward apart together along around")
# Without these, a line would claim more than its source did, or something else.
HEDGES = _words(
    """allegedly reportedly supposedly apparently possibly probably perhaps maybe likely unlikely potentially almost
    nearly virtually falsely wrongly wrongfully mistakenly unsuccessfully sometimes occasionally too less least longer
    former alleged suspected possible potential fake false so-called would-be attempted proposed planned purported
    presumed failed few little fewer more most only anymore partly partially tentatively hopefully ostensibly
    toy replica imitation mock counterfeit fictional"""
)
CONDITIONS = _words("if unless whether provided providing assuming until except than without")
UNITS = _words(
    """% percent per pct cent cents hundred thousand million billion trillion mln bn dlr dlrs dollars euros pounds yen
    yuan km kg mph miles metres meters kilometres kilometers feet inches tons tonnes acres degrees litres liters grams
    mg ml cm mm years months weeks days hours minutes seconds points a.m. p.m. am pm"""
)
CALENDAR = _words("monday tuesday wednesday thursday friday saturday sunday today yesterday")
REPORTS = _words(
    """say says said saying announce announces announced report reports reported confirm confirms confirmed state
    states stated tell tells told add adds added note notes noted show shows showed shown reveal reveals revealed find
    finds found explain explains explained write writes wrote disclose disclosed admit admits admitted acknowledged
    acknowledges learned learnt declare declares declared"""
)
DOUBTS = _words(
    """if unless whether deny denies denied denying doubt doubts doubted doubtful dispute disputes disputed reject
    rejects rejected false falsely wrongly untrue lie lied myth rumor rumors rumour rumours allege alleges alleged
    claim claims claimed believe believes believed think thinks thought fear fears feared hope hopes hoped suspect
    suspects insist insists insisted argue argues argued suggest suggests suggested speculate speculated pretend
    pretended joked imagine suppose wish wishes predict predicts predicted warn warns warned unclear"""
)
# Whatever such a word is attached to, the sentence does not vouch for its claim.
DISCLAIMERS = _words(
    """unverified unconfirmed unsubstantiated unproven unfounded baseless debunked discredited hoax satirical"""
)
DOUBTS |= DISCLAIMERS
ATTRIBUTIONS = REPORTS | DOUBTS
# A `but` after one of these, or with one of the next, takes the first clause back.
INTENTIONS = _words(
    """planned intended wanted meant hoped tried attempted expected supposed scheduled due going thought believed feared
    threatened promised considered initially originally"""
)
REVERSALS = NEGATIONS | _words(
    """without only later changed reversed released freed cleared acquitted denied denies cancelled canceled withdrew
    withdrawn retracted overturned failed refused dropped abandoned"""
)
# After `don't`, these forbid nothing.
URGING = _words("forget miss hesitate")
PROHIBITING = _words("must should shall may can ca")
PHRASES = frozenset([("any", "more"), ("up", "to"), ("out", "of"), ("prime", "minister"), ("attorney", "general")])
# These complete an amount, as in `5% higher`.
AFTER_AN_AMOUNT = _words("higher lower up down ago after before later earlier old more less")
NEED_AN_INFINITIVE = re.compile(r"(?:expect|want|urg|ask|allow|forc|order|invit|enabl|requir|caus)(?:e?[sd]?|ing)$")
