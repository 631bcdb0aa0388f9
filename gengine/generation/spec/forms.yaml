# Each form is the keys that it stands for. A spec's own keys replace them.
# `each_letter` is one line for each letter of `of`, and `columns` makes the lines separate texts with these labels.
haiku:
  lines: [{syllables: 5}, {syllables: 7}, {syllables: 5}]
limerick:
  rhyme_scheme: AABBA
  lines:
    - &long {meter: (x)x/xx/xx/(x)}
    - *long
    - &short {meter: (x)x/xx/(x)}
    - *short
    - *long
  count: 3
quatrain:
  rhyme_scheme: ABAB
  meter: iambic tetrameter
  count: 3
sonnet:
  rhyme_scheme: ABABCDCDEFEFGG
  meter: iambic pentameter
  count: 1
acrostic:
  each_letter: {words: {max: 10}}
  count: 3
mnemonic:
  style: plain
  initials: of
search-ad:
  style: slogan
  columns:
    Headline: {count: 15, characters: {max: 30}, case: title, end: none}
    Description: {count: 4, characters: {min: 45, max: 90}}
  count: 1
