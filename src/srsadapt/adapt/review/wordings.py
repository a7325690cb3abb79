"""What is no wording. The review page is given these same rules, so that it refuses at once what import would."""

import datetime
import re
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

import regex

from srsadapt.adapt.review.alphabet import MISREAD_ACCENT, foreign_character, own_letters
from srsadapt.languages import Language, language, profile_of
from srsadapt.pairs.pair_file import MAX_TERM_CHARS

# Quotation marks around a wording say that it is meant just so.
QUOTED = r'^["“„«]\s*([^"“”„«»]+?)\s*["”“»]$'
_IF_MEANT = "If it is the wording, put it in quotation marks"


class Rule(NamedTuple):
    pattern: str  # for Python's `regex` and for JavaScript alike
    problem: str  # follows the wording, as the rest of a sentence
    ignores_case: bool = False
    holds_in_quotes: bool = False


@cache
def wording_rules(lang: Language) -> list[Rule]:
    rules = [
        Rule(
            f"^.{{{MAX_TERM_CHARS + 1}}}", f"is over the limit of {MAX_TERM_CHARS:,} characters", holds_in_quotes=True
        ),
        Rule(r"^(?:#N/[AD]|#[¿¡]?[\p{Lu}/0]+[?!]|Err:\d+)$", "is a spreadsheet error. Type the wording again"),
        Rule(
            r"[?？؟\ufffd]",
            "has a question mark. If you are not sure, answer unsure; if a letter was lost, type it again and save the "
            "sheet as .xlsx or CSV UTF-8",
            holds_in_quotes=True,
        ),
        Rule(r"^\P{L}*$", f"has no letter in it, so it is a number, a date or a sign. {_IF_MEANT}"),
        Rule(_date_or_number(lang), f"looks like a date or a number. {_IF_MEANT}", ignores_case=True),
        Rule(_answer_words(lang), f"looks like a decision, not a translation. {_IF_MEANT}", ignores_case=True),
        Rule(r"^[12] \S{1,5} [12]$| / |;", f"looks like two answers. Give one, and the other as a note. {_IF_MEANT}"),
        Rule(r"^[A-Za-z]$", f"is a single letter. {_IF_MEANT}"),
        Rule(MISREAD_ACCENT, f"has garbled letters. {_IF_MEANT}"),
        Rule(foreign_character(lang), f"is garbled, or has a character that {lang.name} does not. {_IF_MEANT}"),
    ]
    if lang.script != "Latn":  # an abbreviation may be in Latin letters, and a word may not
        in_latin = rf"^(?!.*[{own_letters(lang)}]).*(?:[a-z]{{3}}|[À-ɏ])"
        rules.append(Rule(in_latin, f"is not written in the alphabet of {lang.name}. {_IF_MEANT}"))
    return rules


def unquoted(typed: str) -> str:
    found = re.search(QUOTED, typed)
    return found[1] if found else typed


def wording_problem(typed: str, lang: Language, offered: Iterable[str] = ()) -> str:
    """Why `typed` is no wording, or nothing. The words that its row showed are always taken."""
    wording = unquoted(typed)
    if wording.lower() in (text.lower() for text in offered):
        return ""
    for rule, pattern in _compiled_rules(lang):
        if (wording == typed or rule.holds_in_quotes) and pattern.search(wording):
            return rule.problem
    return ""


@cache
def _compiled_rules(lang: Language) -> list[tuple[Rule, regex.Pattern[str]]]:
    return [
        (rule, regex.compile(rule.pattern, regex.IGNORECASE if rule.ignores_case else 0))
        for rule in wording_rules(lang)
    ]


def _answer_words(lang: Language) -> str:
    """Only English's and the sheet's own: Czech "ano" is yes, and Spanish "ano" is anatomy."""
    verdicts: list[str] = []
    words = ["clear", "1", "2"]
    for answers in (profile_of(language("en")).answers, profile_of(lang).answers):
        verdicts += [*answers.accept, *answers.reject, *answers.unsure]
        words += [*answers.exclude, *answers.brand, *answers.nothing]
    word, gap = _any_of([*verdicts, *words]), r"[\s\p{P}]"
    nothing_else = rf"{gap}*{word}(?:{gap}+{word}){{0,3}}[\s\p{{P}}\p{{So}}\ufe0f]*$"  # "ok, correct"; "option 2"
    with_a_remark = rf"{_any_of(verdicts)}(?:[,:] |[，：、])"  # "no, it is a headache"
    return f"^(?:{nothing_else}|{with_a_remark})"


def _date_or_number(lang: Language) -> str:
    """Those with letters in them, as spreadsheets write them: 2-Feb, 1.2E+05, 3:00 PM, 2027年1月2日."""
    filler = r"[\d\s.,:/+\-]"
    month = _any_of([*_month_names("en"), *_month_names(lang.tag)])
    with_month = rf"(?=.*\d){filler}*(?:de )?{month}(?: de)?{filler}*(?:г\.?)?"
    with_units = rf"\d(?:{filler}|[TZE](?=[+\-\d]|$)|[AP]M$|[年月日년월일])*"
    return rf"^(?:{with_month}|(?=.*[.,:/+\-年月년월]){with_units})$"


def _month_names(tag: str) -> list[str]:
    from icu4py.messageformat import MessageFormat

    names = MessageFormat("{day,date,MMM}|{day,date,MMMM}|{day,date,LLL}|{day,date,LLLL}", tag)
    days = (datetime.datetime(2000, month, 15) for month in range(1, 13))
    found = [name.rstrip(".") for day in days for name in names.format({"day": day}).split("|")]
    return [*found, *(name[:3] for name in found)]


def _any_of(words: Iterable[str]) -> str:
    # JavaScript refuses the needless escapes that `re.escape` adds.
    escaped = (re.sub(r"[\\^$.*+?()\[\]{}|/]", r"\\\g<0>", word) for word in dict.fromkeys(words))
    return f"(?:{'|'.join(escaped)})"
