"""Why a term is settled, or needs a look, in a clinician's words."""

from collections.abc import Sequence

from srsadapt.adapt.domain import Grounds
from srsadapt.adapt.judge.grounds import Validation
from srsadapt.adapt.judge.lookup import Dossier
from srsadapt.adapt.judge.risk import Sign, Weighed
from srsadapt.adapt.term_warnings import TermWarning, WarningKind

_WARNING_REASONS = {
    WarningKind.ENGLISH: "It seems to be still in English",
    WarningKind.PREFIX: 'The translation may not keep the sense of "too much" or "too little"',
    WarningKind.PREFIX_UNCHECKED: 'Nothing could check that the translation keeps "too much" or "too little"',
    WarningKind.NUMBERS: "A number or a sign differs from the English",
    WarningKind.LIKELY_BRAND: "This may be a brand name",
    WarningKind.BROADER_CONCEPT: "The sources describe something broader than this term",
    WarningKind.MISSPELLING: "The English seems to be misspelt, and its meaning was guessed",
    WarningKind.SHARED_WORDING: "Another term, with another meaning, has the same translation",
}
# The first that holds is given.
_SIGN_REASONS = {
    Sign.OTHER_SENSE: 'The dictionary has this word for another sense of the English ("{}")',
    Sign.OTHER_MEANING: 'This word is known as the translation of "{}"',
    Sign.ONLY_THE_SOUND: "It only spells out the sound of the English, where this language mostly has its own word",
    Sign.COPIED: "The translator left the English as it was, and no reference confirms that this language does",
    Sign.SOURCES_DIFFER: 'A reference calls it "{}" instead',
    Sign.OTHER_FORM: 'A reference has it in another form, "{}"',
    Sign.EVERYDAY_ENGLISH: "The English has everyday senses too, and no reference confirms that this one is medical",
    Sign.ABSTRACT_ENGLISH: "The English may have senses outside medicine, and no reference confirms this one",
    Sign.UNMEDICAL_WORDS: 'The medical references never use "{}"',
    Sign.UNKNOWN_ENGLISH: "No reference knows the English term, so the translation may be a guess",
    Sign.NO_COGNATE: "Such a term often keeps its Greek or Latin name, and no reference confirms this other word",
    Sign.SYNONYM_IN_SOURCES: "A reference has this word for a synonym of the term",
    Sign.MEDICAL_WORDS: "Its words are those that medical references use, though none has the whole term",
    Sign.COGNATE: "It is the same Greek or Latin word as the English, though no reference confirms it",
    Sign.TRANSLATORS_AGREE: "Several translators agree, though no reference confirms it",
}


def brand_reason(dossier: Dossier) -> str:
    return f"A brand of {dossier.subject}" if dossier.subject else "A brand"


def validated_reason(validation: Validation) -> str:
    entry, grounds, source = validation
    if grounds is Grounds.DRUG_NAME:
        return "A translator gave it, and it is the regular spelling of this generic drug's name"
    support = "a translator gave it" if entry.translators else "it is the same word as the English"
    if grounds is Grounds.DICTIONARY:
        return f"{source} has this word in its medical sense, and {support}"
    if grounds is Grounds.NAME_PART:
        return f"{source} puts the term so in its longer names, and {support}"
    if grounds is Grounds.UNTAGGED_NAME:
        return f"{source} has this name among those in all languages, and {support}"
    return f"{source} has this name, and {support}"


def pending_reason(dossier: Dossier, first: Weighed | None, warnings: Sequence[TermWarning]) -> str:
    reason = _main_doubt(first, warnings)
    return f"{reason}. Unchecked: no answer from {', '.join(dossier.unchecked)}" if dossier.unchecked else reason


def _main_doubt(first: Weighed | None, warnings: Sequence[TermWarning]) -> str:
    if first and first.candidate.warnings:
        return _WARNING_REASONS[first.candidate.warnings[0].kind]
    if warnings:
        return _WARNING_REASONS[warnings[0].kind]
    if not first:
        return "No translation was found"
    entry = first.candidate
    if entry.sources:
        return f"{entry.sources[0]} has this name, but no translator gave it"
    if entry.namesakes:
        return f"{entry.namesakes[0]} has this name for a term that is spelt the same, and may mean something else"
    if Sign.MEDICAL_SENSE in first.signs:
        return f"{entry.dictionary} has this word in its medical sense, but nothing else confirms it"
    if entry.names_the_term:
        doubt, source = next(iter(entry.doubted.items()))
        return f"{source} has this name, but it is {doubt}"
    if entry.from_builtin and not entry.proposed_by:
        return "No reference has the term, so this was put together from the language's words and spelling"
    for sign, reason in _SIGN_REASONS.items():
        if sign in first.signs:
            return reason.format(first.signs[sign])
    return "No reference has this name for it"
