# The first line is given, and anchors the A rhyme.
id: limerick
topic: [cat, kitchen, supper]
rhyme_scheme: AABBA
lines:
  - text: "There once was a cat in a hat,"
  - meter: x/xx/xx/
  - meter: xx/xx/
  - meter: xx/xx/
  - meter: xx/xx/xx/
count: 3
