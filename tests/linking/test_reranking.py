"""Each kind of evidence that puts the nearest concepts in order, on a case that only it can settle."""

import numpy as np
import pytest
from support import cli, write

import srsadapt
from srsadapt import InputError, ListedConcept
from srsadapt.annotated.documents import AnnotatedDocument, Entity
from srsadapt.linking.coverage import coverages
from srsadapt.linking.ngrams import NgramIndex

TIED = {"LEFT": "aaa ulcer", "RIGHT": "bbb ulcer"}


def first(term, terminology, **options):
    return srsadapt.link_terms(term, terminology, **options).terms[0].candidates[0].id


def test_a_concept_with_more_names_near_the_mention_wins():
    assert first("ulcer", TIED) == "LEFT"
    assert first("ulcer", TIED | {"RIGHT": ["bbb ulcer", "ccc ulcer"]}) == "RIGHT"


def test_a_concept_with_children_wins():
    class Tree:
        def list_concepts(self, _langs):
            yield from srsadapt.list_concepts(TIED)
            yield ListedConcept("CHILD", {"en": ["sore"]}, parents=["RIGHT"])

    assert first("ulcer", Tree()) == "RIGHT"


def test_training_mentions_are_names_and_make_their_concept_likelier():
    write("coded.csv", "mention,id\nsore,RIGHT\n")
    assert first("sores", TIED, training="coded.csv") == "RIGHT"
    assert first("ulcer", TIED | {"LEFT": ["aaa ulcer", "pain"]}, training="coded.csv") == "RIGHT"
    write("codes.tsv", "id\tname\nRIGHT\tulcer\n")
    assert "RIGHT" in cli("link", "terms", "sore", "--terminology", "codes.tsv", "--training", "coded.csv").stdout
    with pytest.raises(InputError, match="No mention has an id"):
        first("sore", {"OTHER": "ulcer"}, training="coded.csv")


def test_a_name_is_counted_once_a_document():
    rows = ["a,sore,LEFT"] * 5 + ["b,sore,RIGHT", "c,sore,RIGHT"]
    assert first("Sore", TIED, training=write("coded.csv", "\n".join(["document,mention,id", *rows]))) == "RIGHT"


def test_a_concept_named_elsewhere_in_the_document_wins():
    ulcer, longer = Entity(((0, 5),), "disease"), Entity(((7, 16),), "disease")
    documents = [AnnotatedDocument("a", "ulcer; bbb ulcer", (ulcer, longer)), AnnotatedDocument("b", "ulcer", (ulcer,))]
    assert [found.id for found in srsadapt.load_linker(TIED).link_entities(documents)] == ["RIGHT", "RIGHT", "LEFT"]


def test_a_name_that_is_the_term_stays_first_and_scores_only_fall():
    terminology = {"EXACT": ["ulcer", *"abcdefgh"], "NEAR": [f"ulcer {letter}" for letter in "abcdefgh"]}
    terminology |= {f"X{number}": f"ulcer of kind {number}" for number in range(20)}
    linker = srsadapt.load_linker(terminology)
    found = linker.link("Ulcer", top=22).terms[0].candidates
    scores = [candidate.score for candidate in found]
    assert [candidate.id for candidate in found[:2]] == ["EXACT", "NEAR"]
    assert scores == sorted(scores, reverse=True) and scores[0] == 1 > scores[1] and len(scores) == 22
    assert linker.link(["kind 3", "Ulcer"], top=3).terms[1].candidates == found[:3]


@pytest.mark.parametrize("offset", [0, 5])
def test_coverage_is_of_words_whatever_all_vectors_have_in_common(offset):
    names = ["kidney", "kidney stone", "cough", *(f"w{number}" for number in range(100))]
    words = ["kidney", "stone", *names[2:]]
    vectors = dict(zip(words, np.random.default_rng(0).normal(size=(len(words), 400)) + offset, strict=True))
    model = srsadapt.load_model(vectors | {"renal": vectors["kidney"]})
    index = NgramIndex(names, [slice(0, len(names))], cognates=False)
    (shares,) = coverages(["renal"], [names[:3]], index, model, None)
    assert shares == pytest.approx(np.array([[1, 1], [0.5, 1], [0, 0]]), abs=0.12)
