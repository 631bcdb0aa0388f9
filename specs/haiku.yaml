id: haiku
topic: [autumn, rain]
lines:
  - syllables: 5
  - syllables: 7
  - syllables: 5
case: lower
end: none
count: 3
