"""The tools that people use today for lines with required words. Each returns texts for a spec."""

import random
import time

from benchmarks.common import corpus_lines
from tests import checker

LINES = 10


class Markovify:
    """A word chain over the everyday part of the corpus, with rejection, for up to `seconds` a spec."""

    def __init__(self, data, seconds=2.0):
        import markovify

        lines = corpus_lines(
            data, "tatoeba", "common_voice", "self_dialogue", "wordnet_examples", "genericskb", "proverbs"
        )
        self._model = markovify.NewlineText("\n".join(lines), retain_original=False).compile(inplace=True)
        self._seconds = seconds

    def __call__(self, spec):
        random.seed(0)
        found, deadline = set(), time.process_time() + self._seconds
        needles = [entry.lower() for entry in spec.get("include", []) if isinstance(entry, str)]
        while len(found) < LINES and time.process_time() < deadline:
            text = self._model.make_sentence(test_output=False)
            # The cheap test first, so that the checker's own time does not count against the peer.
            if text and all(needle in text.lower() for needle in needles) and not checker.violations(text, spec):
                found.add(text)
        return sorted(found)


class ConstrainedBeam:
    """Hugging Face's beam search with forced words, on distilgpt2."""

    def __init__(self):
        import torch
        import transformers

        torch.set_num_threads(1)
        transformers.logging.set_verbosity_error()
        self._tokenizer = transformers.AutoTokenizer.from_pretrained("distilbert/distilgpt2")
        self._model = transformers.AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2")

    def __call__(self, spec):
        prompt = self._tokenizer(f"A slogan about {', '.join(spec.get('topic', ['life']))}:", return_tensors="pt")
        forced = [self._tokenizer(" " + entry).input_ids for entry in spec["include"]]
        output = self._model.generate(
            **prompt,
            force_words_ids=forced,
            num_beams=LINES,
            num_return_sequences=LINES,
            max_new_tokens=8 + sum(map(len, forced)),
            no_repeat_ngram_size=2,
            pad_token_id=self._tokenizer.eos_token_id,
        )
        texts = self._tokenizer.batch_decode(output[:, prompt.input_ids.shape[1] :], skip_special_tokens=True)
        return [" ".join(text.split()) for text in texts]


class Sampled:
    """The neural extra's default model, sampled by transformers with rejection. Needs that extra.

    It gets gengine's own prompt with every rule added, and reads that once for all its samples.
    """

    def __init__(self, samples=24):
        import transformers

        from gengine.lm.neural import DEFAULT_MODEL

        transformers.set_seed(0)
        self._samples, self._tokenizer = samples, transformers.AutoTokenizer.from_pretrained(DEFAULT_MODEL)
        self._model = transformers.AutoModelForCausalLM.from_pretrained(DEFAULT_MODEL, dtype="float32")

    def __call__(self, brief):
        import torch

        from gengine import Spec, score
        from gengine.generation.brief import brief_for
        from gengine.generation.chat.prompts import rules_in_words

        spec = Spec(**brief)
        prompt = brief_for(spec).goals.prompt
        turns = [{"role": "user", "content": f"{prompt.request} {'. '.join(rules_in_words(spec))}."}]
        asked = self._tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
        ids = self._tokenizer(asked + prompt.answer, return_tensors="pt").input_ids
        with torch.inference_mode():
            cache = self._model.base_model(ids[:, :-1], use_cache=True).cache
            cache.batch_repeat_interleave(self._samples)
            output = self._model.generate(
                ids.repeat(self._samples, 1),
                cache=cache,
                do_sample=True,
                temperature=0.7,
                max_new_tokens=20,
                eos_token_id=[self._tokenizer.eos_token_id, *self._tokenizer("\n").input_ids],
            )
        answers = self._tokenizer.batch_decode(output[:, ids.shape[1] :], skip_special_tokens=True)
        texts = [text.strip() for text in answers if text.endswith("\n")]
        lines = score(brief, dict.fromkeys(filter(checker.words_of, texts)))
        return [line.text for line in lines if not line.violations and line.text not in prompt.answer]
