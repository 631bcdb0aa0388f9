"""Numerals as they are read aloud."""

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen""".split()
_TENS = ("", "", "twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SCALES = ((10**9, "billion"), (10**6, "million"), (1000, "thousand"), (100, "hundred"))
_ORDINALS = {"one": "first", "two": "second", "three": "third", "five": "fifth", "eight": "eighth"}
_ORDINALS |= {"nine": "ninth", "twelve": "twelfth"}


def number_words(numeral: str) -> list[str]:
    """`2020` is a year, `007` three digits, and `3.5`, `1,200`, `21st` and `90s` what they seem."""
    digits = numeral.rstrip("stndrh")
    whole, _, fraction = digits.partition(".")
    if whole[0] == "0" or len(whole) > 15:
        words = [_SMALL[int(digit)] for digit in whole if digit != ","]
    elif len(whole) == 4 and "1100" <= whole < "2100" and whole[1:3] != "00":
        century, year = divmod(int(whole), 100)
        words = _cardinal(century)
        if 0 < year < 10:
            words.append("oh")
        words += _cardinal(year) if year else ["hundred"]
    else:
        words = _cardinal(int(whole.replace(",", "")))
    if fraction:
        words += ["point", *(_SMALL[int(digit)] for digit in fraction)]
    if ending := numeral[len(digits) :]:
        stem = words[-1][:-1] + "ie" if words[-1].endswith("y") else words[-1]
        words[-1] = stem + "s" if ending == "s" else _ORDINALS.get(stem, stem + "th")
    return words


def _cardinal(number: int) -> list[str]:
    for scale, name in _SCALES:
        if number >= scale:
            return [*_cardinal(number // scale), name, *(_cardinal(number % scale) if number % scale else [])]
    if number < 20:
        return [_SMALL[number]]
    return [_TENS[number // 10], *([_SMALL[number % 10]] if number % 10 else [])]
