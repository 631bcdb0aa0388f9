"""A scorer of your own: slogans for young readers, who do best with short words."""

import gengine


def short_words(text: str) -> float:
    words = text.split()
    return sum(len(word.strip(".,!?")) <= 4 for word in words) / len(words)


lines = gengine.generate(include=["book"], scorers={"short_words": short_words}, weights={"short_words": 3})
for line in lines:
    print(f"{line.scores['short_words']:.2f}  {line.text}")
