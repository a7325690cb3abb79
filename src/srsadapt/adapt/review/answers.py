"""Reading what a reviewer wrote on one row."""

import re
from contextlib import suppress

from anyascii import anyascii

from srsadapt.adapt.store.exports import Offer
from srsadapt.adapt.store.journal import NOTE
from srsadapt.pairs.pair_file import MAX_TERM_CHARS
from srsadapt.tables import Row, unguard_formula
from srsadapt.text import fold, match_key, unaccent

_WORDS = {
    "accept": (
        "accept, accepted, ok, okay, yes, y, correct, ✓, ✔, ✅, si, vale, aceptar, aceptado, aceptada, acepto, "
        "correcto, correcta, bien, oui, accepter, accepte, ja, akzeptieren, richtig, sim, aceitar, aceito, accetta, "
        "да, はい, 承認, 是"
    ),
    "exclude": "exclude, excluded, drop, excluir, excluido, excluida, exclure, exclu, ausschliessen, escludi, 除外",
    "brand": "brand, brand name, marca, marca comercial, marque, marke, marchio, 商品名",
    "unsure": "unsure, not sure, ?, ¿?, duda, dudoso, dudosa, no se, incertain, unsicher, incerto, 不明",
    # These say that the proposal is wrong, and not what is right.
    "replace": "replace, reject, wrong, no, n, non, nein, nao, いいえ",
    "1": "1, 1.0, 1,0",
    "2": "2, 2.0, 2,0",
}
_VERDICTS = {unaccent(word): verdict for verdict, words in _WORDS.items() for word in words.split(", ")}
_CROSSES = ("x", "×", "✗", "✘")
_LOST_LETTERS = re.compile(r"\ufffd|[a-z][ÃÂ√]|\?\?|\?\w|\w\?[-\w]|(?<!\w)\?(?!\w)")
_SPREADSHEET_ERROR = re.compile(r"#(N/[AD]|[¿¡]?[A-Z/0]+[?!])|Err:\d+")
_CHOICES = "accept, 1, 2, exclude, brand or unsure"


class BadRow(Exception):
    """A row that cannot be taken in; the message says why."""


def is_garbled(text: str) -> bool:
    """Whether letters were lost, or UTF-8 was read as a Western code page, on the way through a spreadsheet."""
    if _LOST_LETTERS.search(text):
        return True
    for code_page in () if text.isascii() else ("cp1252", "latin-1"):
        with suppress(UnicodeError):
            text.encode(code_page).decode("utf-8")
            return True
    return False


def check_unchanged(row: Row, column: str, exported: str) -> None:
    """A changed cell means an edit in the wrong place, columns sorted apart, or a file read in the wrong encoding."""
    cell = row[column]
    if not cell or fold(exported) in (fold(cell), fold(unguard_formula(cell))):
        return
    # Letters that a code page lacks come back as question marks, or without their accents. We know what they were.
    if len(cell) == len(exported) and all(
        ours == theirs or (not ours.isascii() and (theirs in "?\ufffd" or theirs == anyascii(ours)))
        for ours, theirs in zip(exported, cell, strict=True)
    ):
        return
    if not exported.isascii() and "?" not in cell and is_garbled(cell):
        return
    raise BadRow(
        f'{column} was "{exported}" and is now "{cell}". Put your own wording under correction, and leave {column} '
        "as it was; if you did not change it, save the sheet as .xlsx or CSV UTF-8"
    )


def read_answer(row: Row, offer: Offer) -> tuple[str, str, str] | None:
    """The verdict, the words and the note; None if the row was left empty."""
    typed, correction, note = (unguard_formula(row[column]) for column in ("decision", "correction", "note"))
    if not (typed or correction):
        return (NOTE, "", note) if note else None
    verdict = _verdict(typed)
    if correction in ("1", "2") and verdict in ("", "accept", "replace", correction):
        verdict, correction = correction, ""
    _check_wording(correction)
    if not verdict and correction and (correction.isdigit() or unaccent(correction) in (*_VERDICTS, *_CROSSES)):
        raise BadRow(f'correction "{correction}" looks like a decision. Move it; or write accept, if it is the wording')
    if verdict in ("1", "2"):
        picked = offer.alternative_1 if verdict == "1" else offer.alternative_2
        if not picked:
            raise BadRow(f"this row has no alternative {verdict}")
        check_unchanged(row, f"alternative_{verdict}", picked)
        if correction and match_key(correction) != match_key(picked):
            raise BadRow(f'it has both alternative {verdict} and the correction "{correction}". Keep one')
        return offer.means, correction or picked, note
    if correction:
        if verdict == "exclude":
            raise BadRow(f'it has both exclude and the correction "{correction}". Keep one')
        return (verdict if verdict in ("brand", "unsure") else "accept"), correction, note
    if verdict == "replace":
        raise BadRow(f'decision "{typed}" does not say what is right. Fill in correction, or write exclude')
    if verdict == "accept":
        if not offer.proposal and offer.means == "accept":
            raise BadRow("there is no proposal to accept. Write the translation under correction")
        return offer.means, offer.proposal, note
    return verdict, "", note


def _verdict(typed: str) -> str:
    key = unaccent(typed).rstrip(".!\ufe0f") or typed
    if key in _CROSSES:
        raise BadRow(f'decision "{typed}" is ambiguous: a cross can be a tick or a refusal. Write {_CHOICES}')
    if typed and key not in _VERDICTS:
        raise BadRow(f'decision "{typed}" is not one of {_CHOICES}')
    return _VERDICTS.get(key, "")


def _check_wording(correction: str) -> None:
    if _SPREADSHEET_ERROR.fullmatch(correction):
        raise BadRow(f'correction "{correction}" is a spreadsheet error. Type the wording again, after an apostrophe')
    if correction and not any(map(str.isalnum, correction)):
        raise BadRow(
            f'correction "{correction}" has no letter in it. Clear it, or save the sheet as .xlsx or CSV UTF-8'
        )
    if is_garbled(correction):
        raise BadRow(f'correction "{correction}" has garbled letters. Type it again, and save as .xlsx or CSV UTF-8')
    if len(correction) > MAX_TERM_CHARS:
        raise BadRow(f"the correction is over the limit of {MAX_TERM_CHARS:,} characters")
