id: quatrain
include: [moon]
topic: [sea, night]
meter: x/x/x/x/
rhyme_scheme: ABAB
lines: 4
count: 3
