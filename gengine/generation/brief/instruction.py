"""A spec in words, as a prompt for a neural model. The beam enforces the hard constraints, so it names few."""

from gengine.generation.spec import Spec

_KINDS = {
    "slogan": "a short, catchy advertising slogan",
    "proverb": "a new proverb",
    "verse": "one line of a poem",
    "plain": "one simple, natural sentence",
}


def instruction(spec: Spec, style: str) -> str:
    # Topics go in as prose. Given a list, a small model answers with a list.
    text = f"Write {_KINDS.get(style, 'one short line')}"
    text += f" about {' and '.join(spec.topic[:3])}" if spec.topic else ""
    text += f", full of {spec.emotion.replace('tive', 'tive feeling')}" if spec.emotion else ""
    text += f" for this brief: {spec.about.rstrip('.')}" if spec.about else ""
    words = " and ".join(f'"{entry.any[0].text}"' for entry in spec.include)
    return f"{text}. It must use {words}." if words else f"{text}."
