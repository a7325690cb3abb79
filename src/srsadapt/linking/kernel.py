"""The inner loop of the search: score one block of names against some mentions, and keep the best concepts."""

import numpy as np

from srsadapt.compiling import compiled

_UNRELATED = 1e-6  # a similarity this near zero says nothing, as that of a word which the model lacks
_STRIDE = 128  # names that are passed over together when none is good enough
_SHARPNESS = 10.0  # of the soft maximum
_MEAN_SHARE = 0.4

Best = tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]  # the fields of a `Ranking`


@compiled(nogil=True, fastmath={"reassoc", "contract"})
def keep_best(
    cosines: np.ndarray,
    ngram_share: float,
    mention_ngrams: tuple[np.ndarray, np.ndarray, np.ndarray],
    postings: tuple[np.ndarray, np.ndarray, np.ndarray],
    bonuses: np.ndarray,
    concepts: np.ndarray,
    first_name: int,
    best: Best,
) -> None:
    """Update `best`, which has each mention's highest scores so far, with their concepts and names.

    Args:
        cosines: The model's, mention by name. They are not read if the n-grams' share is 1.
        ngram_share: The weight of the n-grams' cosine in the score. The model's has the rest.
        mention_ngrams: A CSR matrix, mention by n-gram, as its row starts, columns and values.
        postings: The same for n-gram by name.
        bonuses: What each name adds to its score.
        concepts: Each name's. All of a concept's names stand side by side, in one block.
        first_name: The number of the block's first name.
        best: Arrays with a row a mention, the highest score first.
    """
    best_scores, best_concepts, best_names, best_overall = best
    size = len(concepts)
    scores = np.empty(size, np.float32)
    model_share = np.float32(1 - ngram_share)
    for mention in range(len(best_scores)):
        if ngram_share < 1:
            row = cosines[mention]
            for name in range(size):
                scores[name] = bonuses[name] + model_share * row[name]
        else:
            for name in range(size):
                scores[name] = bonuses[name]
        if ngram_share > 0:
            _add_ngrams(scores, np.float32(ngram_share), mention, mention_ngrams, postings)

        kept = best_scores[mention], best_concepts[mention], best_names[mention], best_overall[mention]
        lowest = best_scores[mention, -1]
        end = 0  # of the names of the last concept that was looked at
        for start in range(0, size, _STRIDE):
            if not _any_above(scores[start : start + _STRIDE], lowest):
                continue
            for name in range(start, min(start + _STRIDE, size)):
                if scores[name] > lowest and name >= end and abs(scores[name] - bonuses[name]) > _UNRELATED:
                    first, end = _names_of_concept(concepts, name)
                    nearest = first + np.argmax(scores[first:end])
                    _insert(kept, scores[nearest], concepts[name], first_name + nearest, _overall(scores[first:end]))
                    lowest = best_scores[mention, -1]


@compiled(nogil=True, fastmath={"contract"})
def _add_ngrams(
    scores: np.ndarray,
    share: np.float32,
    mention: int,
    mention_ngrams: tuple[np.ndarray, np.ndarray, np.ndarray],
    postings: tuple[np.ndarray, np.ndarray, np.ndarray],
) -> None:
    mention_starts, ngrams, mention_weights = mention_ngrams
    starts, names, weights = postings
    for place in range(mention_starts[mention], mention_starts[mention + 1]):
        weight = share * mention_weights[place]
        # Unsigned, so that Numba need not test each index for counting from the end.
        for entry in range(np.uint32(starts[ngrams[place]]), np.uint32(starts[ngrams[place] + 1])):
            scores[np.uint32(names[entry])] += weight * weights[entry]


@compiled(nogil=True)
def _any_above(scores: np.ndarray, lowest: np.float32) -> bool:
    """With no early exit, so that it compiles to vector instructions."""
    found = False
    for place in range(len(scores)):
        found |= scores[place] > lowest
    return found


@compiled(nogil=True)
def _names_of_concept(concepts: np.ndarray, name: int) -> tuple[int, int]:
    first, end = name, name + 1
    while first > 0 and concepts[first - 1] == concepts[name]:
        first -= 1
    while end < len(concepts) and concepts[end] == concepts[name]:
        end += 1
    return first, end


@compiled(nogil=True)
def _overall(scores: np.ndarray) -> float:
    """A soft maximum, which grows with each further name that is near, blended with the mean."""
    total = exponentials = 0.0
    for score in scores:
        total += score
        exponentials += np.exp(_SHARPNESS * score)
    return float((1 - _MEAN_SHARE) * np.log(exponentials) / _SHARPNESS + _MEAN_SHARE * total / len(scores))


@compiled(nogil=True)
def _insert(kept: Best, score: np.float32, concept: int, name: int, overall: float) -> None:
    """The last concept falls out."""
    scores, concepts, names, overalls = kept
    place = len(scores) - 1
    while place > 0 and scores[place - 1] < score:
        scores[place], concepts[place] = scores[place - 1], concepts[place - 1]
        names[place], overalls[place] = names[place - 1], overalls[place - 1]
        place -= 1
    scores[place], concepts[place], names[place], overalls[place] = score, concept, name, overall
