"""The dynamic-strategy transition parser (Sartorio, Satta and Nivre, 2013).

The stack holds trees. SHIFT pushes a word. LEFT makes a node on the top tree's left spine the head of the
second tree's root; RIGHT makes a node on the second tree's right spine the head of the top tree's root.
Several moves can be correct, and training follows the one it scores best, so it learns to put off hard arcs.
"""

import numpy as np

from gengine.lm.parser.attributes import FINE, MEDIUM, WORD
from gengine.lm.parser.linear import drop_some, pair, place_all, quad, reward, triple
from gengine.runtime.arrays import Array
from gengine.runtime.jit import kernel

SHIFT, LEFT, RIGHT = range(3)
# Columns of the node table. Its last row is a blank node, so that the index -1 means "none".
FORM, TAG, CLASS, KIND, HEAD, FIRST, SECOND, LAST, PENULTIMATE, LEFTS, RIGHTS, EDGE, MARKS, VERBS = range(14)
MAX_FEATURES = 112
_MAX_SPINE = 8
_MARGIN = 40.0
_STEPS_BEFORE_EXPLORING = 20_000


@kernel
def new_nodes(words: Array, tags: Array, tag_kinds: Array) -> Array:
    """`tag_kinds` says for each tag whether it is punctuation (1) or a verb (2)."""
    nodes = np.zeros((len(words) + 1, 14), dtype=np.int64)
    nodes[:, HEAD : PENULTIMATE + 1] = -1
    marks = verbs = 0
    for at in range(len(words)):
        marks += tag_kinds[tags[at]] == 1
        verbs += tag_kinds[tags[at]] == 2
        node = nodes[at]
        node[FORM], node[TAG], node[EDGE], node[MARKS], node[VERBS] = (words[at, WORD], tags[at] + 1, at, marks, verbs)
        node[CLASS], node[KIND] = words[at, FINE], words[at, MEDIUM]
    return nodes


@kernel
def attach(nodes: Array, head: int, child: int) -> None:
    """Children arrive from the head outwards. LEFTS and RIGHTS become sets of the children's tags."""
    node = nodes[head]
    nodes[child, HEAD] = head
    if child < head:
        node[SECOND], node[FIRST] = node[FIRST], child
        node[LEFTS] |= 1 << nodes[child, TAG] % 63
    else:
        node[PENULTIMATE], node[LAST] = node[LAST], child
        node[RIGHTS] |= 1 << nodes[child, TAG] % 63


@kernel
def _features(
    nodes: Array, i: int, j: int, stack: Array, depth: int, front: int, weights: Array, values: Array, out: Array
) -> int:
    """Features of joining node `i` of the second tree (a) and node `j` of the top tree (b)."""
    blank = len(nodes) - 1
    a, b = nodes[i], nodes[j]
    c, d, e = nodes[min(front, blank)], nodes[min(front + 1, blank)], nodes[min(front + 2, blank)]
    under, deeper = nodes[stack[depth - 3] if depth > 2 else -1], nodes[stack[depth - 4] if depth > 3 else -1]
    a_first, a_last, b_first, b_last = nodes[a[FIRST]], nodes[a[LAST]], nodes[b[FIRST]], nodes[b[LAST]]
    edge = nodes[stack[depth - 1], EDGE]
    before, after, latest = nodes[edge - 1], nodes[edge], nodes[front - 1]
    above = nodes[max(a[HEAD], b[HEAD])]
    tags = pair(a[TAG], b[TAG])
    gap = j - i if j - i < 5 else 5 if j - i < 8 else 6 if j - i < 15 else 7
    inner = (a[HEAD] >= 0) + 2 * (b[HEAD] >= 0)
    found = (
        a[FORM], a[TAG], a[CLASS], b[FORM], b[TAG], b[CLASS], c[FORM], c[TAG], d[FORM],
        pair(a[FORM], a[TAG]), pair(b[FORM], b[TAG]), pair(c[FORM], c[TAG]),
        pair(tags, inner), pair(tags, a[FORM]), pair(tags, b[FORM]), pair(a[FORM], b[FORM]),
        pair(a[FORM], b[TAG]), pair(a[TAG], b[FORM]),
        pair(a[CLASS], b[TAG]), pair(a[TAG], b[CLASS]), pair(a[KIND], b[KIND]), pair(a[CLASS], b[CLASS]),
        pair(tags, gap), pair(a[FORM], gap), pair(b[FORM], gap),
        triple(tags, min(nodes[j - 1, MARKS] - a[MARKS], 3), min(nodes[j - 1, VERBS] - a[VERBS], 2)),
        # What is still to come.
        pair(b[TAG], c[TAG]), pair(b[FORM], c[FORM]), pair(b[FORM], c[TAG]), pair(b[TAG], c[FORM]),
        pair(b[KIND], c[KIND]), pair(tags, c[TAG]), pair(tags, c[FORM]), pair(tags, c[KIND]),
        triple(a[FORM], b[TAG], c[TAG]), triple(a[TAG], b[FORM], c[TAG]),
        triple(b[TAG], c[TAG], d[TAG]), triple(tags, c[TAG], d[TAG]), triple(b[TAG], c[FORM], d[TAG]),
        quad(b[TAG], c[TAG], d[TAG], e[TAG]), triple(b[TAG], latest[TAG], c[TAG]),
        triple(tags, min(nodes[blank - 1, VERBS] - latest[VERBS], 2), depth == 2),
        # The rest of the stack.
        pair(tags, under[TAG]), pair(tags, under[FORM]), triple(tags, under[TAG], c[TAG]),
        triple(tags, under[TAG], deeper[TAG]), triple(tags, under[TAG], under[LEFTS]),
        # Children.
        pair(tags, a_first[TAG]), pair(tags, a_last[TAG]), pair(tags, b_first[TAG]), pair(tags, b_last[TAG]),
        pair(tags, a_first[FORM]), pair(tags, b_first[FORM]), pair(tags, a_last[FORM]),
        triple(a[FORM], b_first[FORM], b[TAG]), triple(a[CLASS], b_first[FORM], b[TAG]),
        triple(a[TAG], b_first[FORM], b[FORM]), triple(a[TAG], b_first[FORM], b[CLASS]),
        triple(a[KIND], b_first[FORM], b[KIND]), triple(a_first[FORM], b_first[FORM], tags),
        triple(a_first[TAG], b_first[TAG], tags), triple(a_last[TAG], b_first[FORM], tags),
        triple(tags, b_first[TAG], nodes[b[SECOND], TAG]), triple(tags, b_first[TAG], nodes[b[SECOND], FORM]),
        triple(tags, a_first[TAG], nodes[a[SECOND], TAG]), triple(tags, a_last[TAG], nodes[a[PENULTIMATE], TAG]),
        triple(tags, nodes[a_last[FIRST], FORM], b_first[FORM]),
        pair(tags, a[LEFTS]), pair(tags, b[LEFTS]), pair(tags, a[RIGHTS]), pair(tags, b[RIGHTS]),
        triple(a[FORM], a[RIGHTS], b[TAG]), pair(b[FORM], b[LEFTS]), triple(b[TAG], b[LEFTS], c[TAG]),
        triple(tags, a[LEFTS], b[LEFTS]), triple(tags, b_first[TAG], c[TAG]),
        # The words where the two trees meet.
        triple(tags, before[TAG], after[TAG]), pair(tags, before[FORM]), pair(tags, after[FORM]),
        triple(tags, nodes[i + 1, TAG], nodes[j - 1, TAG]), triple(tags, nodes[i - 1, TAG], nodes[j + 1, TAG]),
        # The grandparent, when the head is not a root.
        triple(tags, above[TAG], inner), triple(tags, above[FORM], inner),
        quad(tags, above[TAG], b_first[FORM], inner), triple(above[CLASS], b_first[FORM], inner),
        quad(tags, above[TAG], a_first[TAG], inner),
    )  # fmt: skip
    return place_all(found, weights, values, out)


@kernel
def _list_moves(nodes: Array, stack: Array, depth: int, front: int, moves: Array) -> int:
    """Fill `moves` with rows of (kind, node of the second tree, node of the top tree)."""
    second, first = stack[depth - 2], stack[depth - 1]
    moves[0, 0], moves[0, 1], moves[0, 2] = SHIFT, second, first
    count = int(front < len(nodes) - 1)
    for kind, node, outer in ((LEFT, first, FIRST), (RIGHT, second, LAST)):
        for _ in range(_MAX_SPINE):
            moves[count, 0] = kind
            moves[count, 1], moves[count, 2] = (second, node) if kind == LEFT else (node, first)
            count += 1
            node = nodes[node, outer]
            if node < 0:
                break
    return count


@kernel
def _is_correct(nodes: Array, gold: Array, move: Array, front: int) -> bool:
    if move[0] == LEFT:
        return gold[move[1]] == move[2]
    if move[0] == RIGHT:
        return gold[move[2]] == move[1]
    # Shifting loses nothing while the top tree has a head or a child among the words to come.
    for later in range(front, len(gold)):
        if gold[move[2]] == later or nodes[move[2], EDGE] <= gold[later] < front:
            return True
    return False


@kernel
def _parse(nodes: Array, weights: Array, gold: Array, sums: Array | None, step: int) -> None:
    """Parse one sentence greedily. Given `gold` heads, learn from it too."""
    length, learning = len(nodes) - 1, len(gold) > 0
    stack, values = np.empty(length, dtype=np.int64), np.empty(MAX_FEATURES, dtype=np.int64)
    moves = np.empty((2 * _MAX_SPINE + 1, 3), dtype=np.int64)
    features = np.empty((len(moves), MAX_FEATURES), dtype=np.int64)
    sizes, rows = np.empty(len(moves), dtype=np.int64), np.empty(len(moves), dtype=np.int64)
    depth = front = 0
    while front < length or depth > 1:
        chosen = -1
        if depth > 1:
            best = correct = -1
            best_score = correct_score = -np.inf
            for m in range(_list_moves(nodes, stack, depth, front, moves)):
                move = moves[m]
                # The three moves between the two roots share their features.
                rows[m] = 0 if move[1] == moves[0, 1] and move[2] == moves[0, 2] else m
                row = rows[m]
                if row == m:
                    sizes[m] = _features(nodes, move[1], move[2], stack, depth, front, weights, values, features[m])
                    sizes[m] = drop_some(features[m], sizes[m]) if learning else sizes[m]
                score = 0.0
                for index in range(sizes[row]):
                    score += weights[features[row, index] + move[0]]
                if learning and _is_correct(nodes, gold, move, front):
                    score -= _MARGIN
                    if score > correct_score:
                        correct, correct_score = m, score
                if score > best_score:
                    best, best_score = m, score
            chosen = correct if correct >= 0 else best
            if chosen != best:
                for m, by in ((chosen, 1), (best, -1)):
                    reward(weights, sums, features[rows[m]], sizes[rows[m]], moves[m, 0], by, step)
                # Following a real mistake, not just one made by the margin, teaches recovery.
                if best_score > correct_score + _MARGIN and step >= _STEPS_BEFORE_EXPLORING:
                    chosen = best
        if chosen < 0 or moves[chosen, 0] == SHIFT:
            stack[depth] = front
            depth, front = depth + 1, front + 1
            continue
        depth -= 1
        if moves[chosen, 0] == LEFT:
            attach(nodes, moves[chosen, 2], moves[chosen, 1])
            nodes[stack[depth], EDGE] = nodes[stack[depth - 1], EDGE]
            stack[depth - 1] = stack[depth]
        else:
            attach(nodes, moves[chosen, 1], moves[chosen, 2])


@kernel
def find_heads(
    words: Array,
    tags: Array,
    starts: Array,
    tag_kinds: Array,
    weights: Array,
    gold: Array,
    order: Array,
    sums: Array | None,
) -> Array:
    """Each word's head in the sentences of `order`. With `gold` heads (else empty), train as well."""
    heads = np.empty(len(words), dtype=np.int32)
    for step, sentence in enumerate(order):
        start, end = starts[sentence], starts[sentence + 1]
        nodes = new_nodes(words[start:end], tags[start:end], tag_kinds)
        _parse(nodes, weights, gold[start:end], sums, step)
        for at in range(end - start):
            heads[start + at] = nodes[at, HEAD]
    return heads
