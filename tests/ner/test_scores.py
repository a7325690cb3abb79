import random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nervaluate import Evaluator

from srsadapt.annotated.documents import AnnotatedDocument, Entity
from srsadapt.annotated.tag_runs import runs
from srsadapt.ner import tokens
from srsadapt.ner.scoring import SCHEMES, scores, tallies, tally
from srsadapt.ner.tags import TagSet
from srsadapt.stats.paired_f1 import f1_difference


def entity(start, end, kind="drug"):
    return Entity(((start, end),), kind)


def test_against_nervaluate():
    """One gold entity at most in each slot: where several overlap, the scheme leaves the pairing open."""
    rng, gold, predicted = random.Random(0), [], []
    for _ in range(60):
        slots = [entity(n, n + rng.randint(3, 6), rng.choice("ab")) for n in range(2, 200, 10)]
        gold.append([e for e in slots if rng.random() < 0.7])
        shift = lambda: rng.choice([0, 0, 0, -1, 1])  # noqa: E731
        moved = [entity(e.start + shift(), e.end + shift(), rng.choice(e.type * 3 + "ab")) for e in slots]
        predicted.append([e for e in moved if rng.random() < 0.7])
    predicted[0] = []
    theirs = [
        [[{"label": e.type, "start": e.start, "end": e.end - 1} for e in d] for d in s] for s in (gold, predicted)
    ]
    expected = Evaluator(*theirs, tags=["a", "b"], loader="dict").evaluate()["overall"]
    for scheme in SCHEMES:
        score = scores(tallies(gold, predicted).sum(axis=0)).under(scheme)
        other = expected["ent_type" if scheme == "type" else scheme]
        assert (score.precision, score.recall, score.f1) == pytest.approx((other.precision, other.recall, other.f1))


@pytest.mark.parametrize(
    ("gold", "predicted", "counts"),
    [
        ([entity(0, 10)], [entity(0, 4), entity(5, 10)], [0, 0, 0.5, 1, 1, 2]),  # one name predicted as two
        ([entity(0, 4), entity(5, 10)], [entity(0, 10)], [0, 0, 0.5, 1, 2, 1]),
        ([entity(2, 10)], [entity(0, 4), entity(2, 10)], [1, 1, 1, 1, 1, 2]),  # the exact one is paired first
        ([entity(0, 4)], [entity(4, 8)], [0, 0, 0, 0, 1, 1]),  # touching is no overlap
        ([entity(0, 4)], [], [0, 0, 0, 0, 1, 0]),
        ([Entity(((0, 5), (12, 17)), "drug")], [entity(0, 17)], [0, 0, 0.5, 1, 1, 1]),
        ([Entity(((0, 5), (12, 17)), "drug")], [entity(6, 11)], [0, 0, 0, 0, 1, 1]),
    ],
)
def test_pairing(gold, predicted, counts):
    assert tally(gold, predicted).tolist() == tally(gold[::-1], predicted[::-1]).tolist() == counts


def test_nothing_against_nothing_is_zero():
    assert {scores(tally([], [])).under(scheme).f1 for scheme in SCHEMES} == {0}


@settings(derandomize=True, deadline=None, max_examples=200)
@given(st.text() | st.text("aé1_-. \r\nAβ²µ\xa0…"))
def test_tokens_keep_their_offsets(text):
    found = tokens.tokenize(AnnotatedDocument("", text), tokens.Segmentation.WORDS)
    assert [text[a:b] for a, b in zip(found.starts, found.ends, strict=True)] == found.words
    assert [n for first, after in found.sentences for n in range(first, after)] == list(range(len(found.words)))


def test_sentences():
    text = "Recibió a\u0301cido\r\nfólico y anti-CD20. Creció E. coli.\nTítulo\n" + "sin fin, " * 400
    found = tokens.tokenize(AnnotatedDocument("", text), tokens.Segmentation.WORDS)
    first, second, third, *rest = (" ".join(found.words[a:b]) for a, b in found.sentences)
    assert (first, second) == ("Recibió a\u0301cido fólico y anti - CD20 .", "Creció E . coli .")
    assert third.endswith(",") and len(rest) == 4


@pytest.mark.parametrize("scheme", ["BIO", "BIOES"])
def test_tags_round_trip_through_allowed_steps(scheme):
    tags, entities = TagSet(["a", "b-c"], scheme), [(0, 1, "a"), (1, 4, "a"), (4, 6, "b-c"), (7, 8, "b-c")]
    numbers = tags.encode(entities, 8)
    assert list(runs(tags.names[n] for n in numbers)) == entities
    assert tags.allowed()[[0, *numbers], [*numbers, 0]].all() and not tags.allowed()[0, tags.names.index("I-a")]


def simulated(rng, seeds, luck, gain=0.0):
    """Two systems on 150 documents. Each document suits one system more, and each run has its own luck."""
    gold, ease = rng.poisson(8, 150), rng.normal(1.5, 0.8, 150)
    for skill in (gain, 0):
        odds = ease + skill + rng.normal(0, 0.4, 150) + rng.normal(0, luck, (seeds, 1))
        hits = rng.binomial(gold, 1 / (1 + np.exp(-odds)))
        yield np.stack([hits, gold + 0 * hits, hits + rng.poisson(1, hits.shape)], axis=2)


@pytest.mark.parametrize(("seeds", "luck"), [(3, 0.0), (2, 0.15), (3, 0.15), (5, 0.15)])
def test_the_paired_test_seldom_finds_a_gain_that_is_not_there(seeds, luck):
    rng = np.random.default_rng(0)
    assert 0.01 < np.mean([f1_difference(*simulated(rng, seeds, luck))[2] < 0.05 for _ in range(400)]) < 0.08


def test_the_paired_test_finds_a_real_gain_and_agrees_with_a_bootstrap():
    rng = np.random.default_rng(1)
    assert np.mean([f1_difference(*simulated(rng, 3, 0.05, 0.5))[2] < 0.05 for _ in range(50)]) > 0.85
    one, other = simulated(rng, 1, 0, 0.2)
    draws = rng.integers(150, size=(4000, 150))
    first, second = (2 * c[:, 0] / (c[:, 1] + c[:, 2]) for c in (one[0][draws].sum(1), other[0][draws].sum(1)))
    assert f1_difference(one, other)[1] == pytest.approx(np.quantile(first - second, [0.025, 0.975]), abs=0.003)
    assert f1_difference(one, one)[::2] == (0, 1)
