import re

import pytest

from srsadapt.annotated.documents import AnnotatedDocument, Entity
from srsadapt.linking.abbreviations import expanded_mentions


def last_mention(marked):
    """Braces mark the entities."""
    text, entities = "", []
    for number, piece in enumerate(re.split("[{}]", marked)):
        if number % 2:
            entities.append(Entity(((len(text), len(text) + len(piece)),), "disease"))
        text += piece
    return expanded_mentions(AnnotatedDocument("", text, tuple(entities)))[-1]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("She had acute renal failure (ARF). {ARF} was mild.", "acute renal failure"),
        ("Of atrial fibrillation (AF; n = 3) we saw {chronic AF}.", "chronic atrial fibrillation"),
        ("We saw {deep vein thrombosis (DVT)}.", "deep vein thrombosis"),
        ("A urinary tract infection (UTI) recurs. Two {UTIs}.", "urinary tract infection"),
        ("Con {lupus eritematoso sistémico} ({SLE}). El {SLE}.", "lupus eritematoso sistémico"),
        ("Имеется ишемическая болезнь сердца (ИБС). При {ИБС}.", "ишемическая болезнь сердца"),
        ("患有{慢性阻塞性肺疾病}（{COPD}）。{重度COPD}", "重度慢性阻塞性肺疾病"),
        ("Atrial fibrillation (AF) and {RAF kinase loss}.", "RAF kinase loss"),
        ("It was seen twice (MS). {MS}", "MS"),
        ("A {rash} ({Lupus}) came. {Lupus}", "Lupus"),
        ("{Hipertensión arterial} y {hematuria}. Su {HTA}", "Hipertensión arterial"),
        ("{bloqueo de rama izquierda}, {BRI}", "bloqueo de rama izquierda"),
        ("{сахарный диабет}, {СД}", "сахарный диабет"),
        ("{hematuria} y {HTA}", "HTA"),
        ("{dolor abdominal} y {DM}", "DM"),
    ],
)
def test_abbreviations_are_written_out(marked, expected):
    assert last_mention(marked) == expected
