"""Reading what a reviewer wrote on one row."""

from enum import Enum, auto
from functools import cache

from srsadapt.adapt.domain import Verdict
from srsadapt.adapt.review.errors import BadRow
from srsadapt.adapt.review.letters import is_damaged_copy
from srsadapt.adapt.review.wordings import unquoted, wording_problem
from srsadapt.adapt.store.exports import Offer
from srsadapt.adapt.store.journal import Answer
from srsadapt.languages import AnswerWords, Language, all_profiles, language, profile_of
from srsadapt.tables import Row, unguard_formula
from srsadapt.tables.known_letters import SAVE_AGAIN
from srsadapt.text import fold, match_key, unaccent


class _Decision(Enum):
    """What the decision cell says."""

    NONE = auto()
    ACCEPT = auto()
    FIRST_ALTERNATIVE = auto()
    SECOND_ALTERNATIVE = auto()
    REJECT = auto()  # the proposal is wrong, with no word of what is right
    EXCLUDE = auto()
    BRAND = auto()
    UNSURE = auto()
    CLEAR = auto()


_NUMBERED = {"1": _Decision.FIRST_ALTERNATIVE, "2": _Decision.SECOND_ALTERNATIVE}
_CROSSES = ("x", "×", "✗", "✘", "х")
_CHOICES = "accept, 1, 2, exclude, brand or unsure"


def is_unchanged(cell: str, exported: str) -> bool:
    return cell == exported or fold(exported) in (fold(cell), fold(unguard_formula(cell)))


def check_unchanged(row: Row, column: str, exported: str) -> None:
    """A changed cell means an edit in the wrong place, columns sorted apart, or a file read in the wrong encoding."""
    cell = row[column]
    if not cell or is_unchanged(cell, exported):
        return
    if is_damaged_copy(cell, exported):  # we know what the letters were
        return
    advice = "Put your own wording under correction, and leave" if "correction" in row else "Leave"
    raise BadRow(
        f'{column} was "{exported}" and is now "{cell}". {advice} {column} as it was; if you did not change it, '
        f"{SAVE_AGAIN}"
    )


def read_answer(row: Row, offer: Offer, lang: Language) -> Answer | None:
    """None if the row was left empty."""
    typed, correction, note = (unguard_formula(row[column]) for column in ("decision", "correction", "note"))
    decision = _decision(typed, lang)
    numbered = _NUMBERED.get(correction)
    if numbered and decision in (_Decision.NONE, _Decision.ACCEPT, _Decision.REJECT, numbered):
        decision, correction = numbered, ""
    problem = correction and wording_problem(correction, lang, [offer.term, *offer.wordings.values()])
    if problem:
        raise BadRow(f'correction "{correction[:100]}" {problem}')
    if correction:
        return _with_wording(decision, unquoted(correction), note, row, offer)
    match decision:
        case _Decision.NONE:
            return Answer(Verdict.NOTE, "", note) if note else None
        case _Decision.ACCEPT if not offer.proposal and offer.means is Verdict.ACCEPT:
            raise BadRow("there is no proposal to accept. Write the translation under correction")
        case _Decision.ACCEPT:
            return Answer(offer.means, offer.proposal, note)
        case _Decision.FIRST_ALTERNATIVE | _Decision.SECOND_ALTERNATIVE:
            return Answer(offer.means, _alternative(decision, row, offer), note)
        case _Decision.REJECT:
            raise BadRow(f'decision "{typed}" does not say what is right. Fill in correction, or write exclude')
        case _:
            return Answer(Verdict[decision.name], "", note)


def _with_wording(decision: _Decision, wording: str, note: str, row: Row, offer: Offer) -> Answer:
    match decision:
        case _Decision.FIRST_ALTERNATIVE | _Decision.SECOND_ALTERNATIVE:
            if match_key(wording) != match_key(_alternative(decision, row, offer)):
                raise BadRow(f'it has both an alternative and the correction "{wording}". Keep one')
            return Answer(offer.means, wording, note)
        case _Decision.EXCLUDE | _Decision.CLEAR:
            raise BadRow(f'it has both {decision.name.lower()} and the correction "{wording}". Keep one')
        case _Decision.BRAND:
            return Answer(Verdict.BRAND, wording, note)  # the generic name
        case _Decision.UNSURE:
            return Answer(Verdict.UNSURE, wording, note)  # a guess
        case _:
            return Answer(Verdict.ACCEPT, wording, note)


def _alternative(decision: _Decision, row: Row, offer: Offer) -> str:
    number = 1 if decision is _Decision.FIRST_ALTERNATIVE else 2
    column = f"alternative_{number}"
    picked = offer.wordings[column]
    if not picked:
        raise BadRow(f"this row has no alternative {number}")
    check_unchanged(row, column, picked)
    return picked


def _decision(typed: str, lang: Language) -> _Decision:
    key = _key(typed)
    if key in _CROSSES:
        raise BadRow(f'decision "{typed}" is ambiguous: a cross can be a tick or a refusal. Write {_CHOICES}')
    decision = _own_words(lang).get(key) or _other_languages_words().get(key)
    if not decision:
        raise BadRow(f'decision "{typed}" is not one of {_CHOICES}')
    return decision


def _key(word: str) -> str:
    return unaccent(word).rstrip(".!。\ufe0f") or word


def _meanings(words: AnswerWords) -> dict[str, _Decision]:
    groups = {
        _Decision.ACCEPT: words.accept,
        _Decision.REJECT: words.reject,
        _Decision.UNSURE: words.unsure,
        _Decision.EXCLUDE: words.exclude,
        _Decision.BRAND: words.brand,
    }
    return {_key(word): decision for decision, group in groups.items() for word in group}


@cache
def _own_words(lang: Language) -> dict[str, _Decision]:
    fixed = {"": _Decision.NONE, "clear": _Decision.CLEAR}
    numbers = {f"{digit}{decimals}": decision for digit, decision in _NUMBERED.items() for decimals in ("", ".0", ",0")}
    return _meanings(profile_of(language("en")).answers) | _meanings(profile_of(lang).answers) | fixed | numbers


@cache
def _other_languages_words() -> dict[str, _Decision]:
    """A reviewer may answer in a third language. A word that means two things among them means nothing."""
    found: dict[str, set[_Decision]] = {}
    for profile in all_profiles().values():
        for word, decision in _meanings(profile.answers).items():
            found.setdefault(word, set()).add(decision)
    return {word: decisions.pop() for word, decisions in found.items() if len(decisions) == 1}
