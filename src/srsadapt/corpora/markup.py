"""Stripping HTML from text in which < and & are also ordinary characters: "p<a and b>c" holds no tag."""

import html
import re

_ATTRIBUTE = r"""[-\w:]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s<>]+)|border|nowrap|noshade|compact|hidden|checked|selected"""
_TAG = rf"</?(?:NAMES)(?:\s+(?:{_ATTRIBUTE}))*+\s*/?>"
_BLOCKS = "p|div|br|hr|li|[uod]l|d[td]|table|caption|t(?:body|head|foot|[rdh])|h[1-6]|blockquote|pre|section"
_BLOCKS += "|html|head|body|title"
_INLINES = r"[abiusq]|tt|em|strong|su[bp]|inf|span|font|small|big|img|center|italic|bold|sc|code|abbr|cite|var"
_INLINES += r"|meta|link|[a-z]\w{0,4}:\w+"
_BLOCK, _INLINE = (re.compile(_TAG.replace("NAMES", names), re.IGNORECASE) for names in (_BLOCKS, _INLINES))
_HIDDEN = re.compile(r"<!--(?:(?!<!--).)*?-->|<(script|style)\b(?:(?!<\1).)*?</\1\s*>", re.IGNORECASE | re.DOTALL)
# A raised number after a number is a power, and after a word a citation. In m2 and Ca2+ it belongs to the name.
_RAISED_NUMBER = re.compile(r"<sup>(?:(?<=\d<sup>)|(?<=[^\W\d]{4}<sup>))(?=[-−]?\d)", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,32};")
_ADDRESS = re.compile(r"https?://\S+")


def strip_tags(text: str) -> str:
    """A block's tags end a line, and inline ones leave nothing."""
    if "<" not in text:
        return text
    return _INLINE.sub("", _BLOCK.sub("\n", _RAISED_NUMBER.sub(" ", _HIDDEN.sub("", text))))


def strip_markup(text: str) -> str:
    for _ in range(2 if "&" in text else 0):  # SciELO and DrugBank escape twice
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    text = strip_tags(text)
    return (_ADDRESS.sub(" ", text) if "://" in text else text).replace("\xad", "")
