"""`python -m gengine.compression.guards.risk_training CUTS CARD OUT` fits the model of a cut's risk.

A row of CUTS is `{"text": ..., "cuts": [[start, end, label], ...]}`. A cut that has no licence is passed over.
"""

import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from gengine.compression.guards.guards import licensed_cuts
from gengine.compression.guards.risk import GROUPS, RiskWeights, features_of, group_of, profiles_of
from gengine.compression.guards.syntax import Syntax
from gengine.compression.measures import Measures
from gengine.lm.compressor.network import KEPT_WITH_HEAD, load_compressor
from gengine.lm.compressor.pairs import json_rows
from gengine.lm.pack.pack import load_pack
from gengine.lm.pack.store import save_model
from gengine.lm.syntax.trees import parse_lines
from gengine.runtime.arrays import Floats

# How much an example with each label counts.
_GRAVITY = {"fine": 1.0, "changed claim": 3.0, "ungrammatical": 1.5, "lost the point": 0.8}
_INVERSE_PENALTY = 0.05
_FEWEST_USES = 3


class Example(NamedTuple):
    features: dict[str, float]
    profiles: Floats
    """A row for each group, all but one of zeros."""
    label: str


def examples_of(rows: Sequence[dict[str, Any]]) -> Iterator[Example]:
    measures = Measures(parse_lines([row["text"] for row in rows]), load_compressor(), load_pack())
    for at, (row, tree) in enumerate(zip(rows, measures.trees, strict=True)):
        syntax, labels = Syntax(tree), {(start, end): label for start, end, label in row["cuts"]}
        for cut in licensed_cuts(syntax, measures.odds_of(at)[:, KEPT_WITH_HEAD].tolist()):
            span = syntax.span(cut.top)
            if label := labels.get((tree.spans[span[0]].start, tree.spans[span[-1]].end)):
                features: defaultdict[str, float] = defaultdict(float)
                for name, value in features_of(syntax, cut):
                    features[name] += value
                in_group = np.arange(len(GROUPS)) == group_of(syntax, cut)
                yield Example(features, np.outer(in_group, profiles_of(syntax, cut)), label)


def fit_risks(examples: Sequence[Example]) -> RiskWeights:
    vectorizer = DictVectorizer()
    table = vectorizer.fit_transform([example.features for example in examples])
    common = np.flatnonzero(table.getnnz(axis=0) >= _FEWEST_USES)
    labels = [example.label for example in examples]
    model = LogisticRegression(C=_INVERSE_PENALTY, fit_intercept=False, max_iter=500)
    inputs = sparse.hstack([table[:, common], sparse.csr_array([example.profiles.ravel() for example in examples])])
    model.fit(inputs, [label != "fine" for label in labels], [_GRAVITY[label] for label in labels])
    weights, profile_weights = np.split(model.coef_[0].astype(np.float32), [len(common)])
    names = vectorizer.get_feature_names_out()[common].tolist()
    return RiskWeights(names, weights, profile_weights.reshape(len(GROUPS), -1))


if __name__ == "__main__":
    cuts, card, out = map(Path, sys.argv[1:])
    weights = fit_risks(list(examples_of([row for _, row in json_rows(cuts)])))
    save_model(out, {"name": "cut risks"}, [weights], card.read_text(encoding="utf-8"))
