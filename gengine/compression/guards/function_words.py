"""English's closed classes, and the few open-class words that grant a licence. Missing one of those costs a cut."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Operators: under these, leaving a word out can make a true sentence false.
NEGATIONS = _words(
    "not n't never no nor neither none nobody nothing nowhere without hardly barely scarcely rarely seldom"
)
LIMITERS = _words("only solely exclusively merely alone")
QUANTIFIERS = _words("all every each any both most few either everyone everybody everything anyone anybody anything")
CONDITIONS = _words(
    """if unless whether until till except provided providing assuming depending pending barring excluding apart
    otherwise subject whichever whoever whatever whenever wherever"""
)
CONTRASTS = _words("but yet although though whereas however albeit instead rather compared versus")
RANKS = _words("than same first second third fourth fifth last twice times too enough")
HEDGES = _words("may might could perhaps maybe according")
# What came after an event may have undone it.
SEQUELS = _words("later then subsequently eventually afterwards afterward ultimately now")

# Prepositions and subordinators, by what their phrase adds to an event.
WHEN = _words("on at in this last") | {""}
WHERE_OR_WHEN = _words("in at on near outside inside during off across aboard along early earlier late") | {""}
WHY = _words("after following amid because due as thanks owing")
HOW = _words("for from to by via against ahead despite")
SUBORDINATORS = _words("when while where")
EXAMPLES = _words("including such")

DAYS = _words("monday tuesday wednesday thursday friday saturday sunday today yesterday weekend overnight")
MONTHS = _words(
    """january february march april may june july august september october november december jan. feb. aug. sept. oct.
    nov. dec. jan feb aug sept oct nov dec"""
)
SHARES = _words("% percent pct cent")
MAGNITUDES = SHARES | _words("per hundred thousand million billion trillion bn mln")
THIRD_PERSON = _words("he she it they him her them his its their")
DEMONSTRATIVES = _words("this that these those such")
ARTICLES = _words("a an the")

# Adverbs that link sentences, give the writer's feeling or add force.
DISCOURSE = _words(
    """also meanwhile moreover furthermore additionally indeed actually really very extremely quite simply truly
    absolutely definitely certainly honestly frankly anyway finally unfortunately fortunately luckily sadly
    thankfully interestingly surprisingly officially formally successfully currently specifically
    importantly notably overall"""
)
FILLERS = _words("uh um er erm uh-huh mm mm-hmm hmm")
# A text calls itself so, in `in this paper`.
THIS_TEXT = _words("paper work study article post")
# What is said of an event with these is said of it with any detail left out.
SAYING = _words(
    """say tell announce report confirm reveal state declare add show find write claim allege admit explain note learn
    suggest believe think argue acknowledge disclose"""
)
# With these a writer frames his own statement, as in `please note that`.
INFORMING = _words("know note inform announce confirm advise remind tell say report show demonstrate")

SUBJECTS = ("nsubj", "nsubj:pass", "nsubj:outer", "csubj", "csubj:pass", "expl")
AUXILIARIES = ("aux", "aux:pass", "cop")
FINITE = ("VBD", "VBZ", "VBP", "MD")
