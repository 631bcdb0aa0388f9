# A brand that the pack has never seen, a verb in any form, and words to stay away from.
id: brewly
include:
  - Brewly
  - {lemma: wake, pos: verb}
exclude: [cheap, low cost]
topic: [coffee, morning]
emotion: joy
