# Verse without the letter e.
id: lipogram
style: verse
avoid_letters: e
topic: [night, moon]
words: {min: 6}
