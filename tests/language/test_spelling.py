"""Learning a spelling from invented words, whose rules are known."""

import itertools
import math
import random

import pytest
from rapidfuzz.distance import OSA

from srsadapt.adapt.judge.repair import WordIndex
from srsadapt.languages import language
from srsadapt.spelling import Cognates, learn
from srsadapt.spelling.composing import Composer
from srsadapt.spelling.letter_alignment import align_cognates
from srsadapt.spelling.model import SpellingModel
from srsadapt.terminology import Concept, Name
from srsadapt.terminology.vocabulary import Vocabulary

CYRILLIC = {"phe": "фе", "tho": "то", "xa": "кса", "ri": "ри", "lu": "лу", "mo": "мо", "na": "на", "de": "де"}
ENDINGS = {"sis": "з", "mine": "мин", "tion": "ция"}
WORDS = {
    "".join(stem) + ending: "".join(map(CYRILLIC.get, stem)) + ENDINGS[ending]
    for stem in itertools.product(CYRILLIC, repeat=3)
    for ending in ENDINGS
}
UNSEEN = random.Random(0).sample(sorted(WORDS), 100)
SEEN = {english: word for english, word in WORDS.items() if english not in UNSEEN}


@pytest.fixture(scope="module")
def mined():
    """The cognates, among as many pairs that are none."""
    rng = random.Random(1)
    unrelated = [(english, "".join(rng.choices("абвгдезиклмнопрстуфя", k=9))) for english in SEEN]
    return align_cognates(dict.fromkeys([*SEEN.items(), *unrelated], 1))


def test_cognates_are_told_from_unrelated_words(mined):
    found = {(word.english, "".join(word.chunks)) for word in mined}
    true = found & set(SEEN.items())  # the few that look too unlike in Latin letters are never tried
    assert len(true) > 0.97 * len(SEEN) and len(true) > 0.99 * len(found)


def test_unseen_words_are_spelt_by_the_rules(mined):
    model = SpellingModel.fit(mined)
    assert [model.spell(english)[0][0] for english in UNSEEN] == [WORDS[english] for english in UNSEEN]
    assert max(model.surprise(english, WORDS[english], 5) for english in UNSEEN) < 1


def test_another_word_or_another_ending_is_no_cognate(mined):
    cognates = Cognates(SpellingModel.fit(mined), language("ru"))
    assert cognates.is_cognate("phexarisis lumonation", "лумонация фексариз")
    assert cognates.is_cognate("phexarisis lumonation", "фексаризлумонация")
    for other in ("фексалуз", "фексаримин", "фексариз 2"):
        assert cognates.distance("phexarisis", other) == math.inf


def test_a_phrase_is_put_together_as_the_names_are():
    parts = {"knee": "rodilla", "neck": "cuello", "back": "espalda", "hip": "cadera", "ear": "oído"}
    signs = {"pain": "dolor", "swelling": "hinchazón", "wound": "herida", "itch": "picor"}
    grades = {f"type {number}": f"tipo {number}" for number in range(20)}
    concepts = [
        Concept(
            "toy", english=[f"{part} {sign} {grade}"], names=[Name(f"{signs[sign]} de {parts[part]} {grades[grade]}")]
        )
        for part, sign, grade in itertools.product(parts, signs, grades)
        if (part, sign) != ("knee", "itch")
    ]
    composer = Composer(learn([Vocabulary("toy", lambda _lexicon: concepts)], language("es")))
    assert composer.compose("Knee itch") == "picor de rodilla"
    assert composer.compose("elbow itch") == ""  # and not half in English


def test_the_index_of_near_words_agrees_with_trying_them_all():
    rng = random.Random(2)
    known = {"".join(rng.choices("ab", k=rng.randint(5, 12))) for _ in range(300)}
    index = WordIndex(known)
    for word in {"".join(rng.choices("ab", k=rng.randint(6, 12))) for _ in range(500)} - known:
        near = [other for other in known if OSA.distance(word, other) == 1]
        assert index.one_edit_from(word) == (near[0] if len(near) == 1 else "")
