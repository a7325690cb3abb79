"""XML with no entity expanded and nothing fetched, and large files cut into small documents."""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from typing import Any

from lxml import etree

from srsadapt import files
from srsadapt.corpora.markup import EMPHASIS_NAMES
from srsadapt.corpora.source import HOLE, MAX_RECORD_BYTES
from srsadapt.corpora.source import BadPiece as BadPiece

SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}
Element = etree._Element
_SET_APART = ("break", "br", "alt-text", "attrib", "term", "def", "list-item", "caption", "DispFormula")
_LEFT_TO_THE_CLEANER = ("sup", *EMPHASIS_NAMES)  # it knows when these part two words
_MATHML_LEAVES = ("mi", "mn", "mo", "ms")
_MATHML_UNSEEN = ("annotation", "annotation-xml", "mphantom")
_MATHML_SEPARATORS = {"mfrac": "/", "mtable": " ", "mtr": " ", "mfenced": " "}
_PIECE_BYTES = 1 << 21


def parse(data: bytes, roots: str) -> Element:
    """The root of a document, whose name must be one of the space-separated `roots`."""
    try:
        element = etree.fromstring(data, etree.XMLParser(**SAFE))
    except etree.XMLSyntaxError as error:
        raise broken(error) from None
    if local_name(element) not in roots.split():
        raise BadPiece(f"it starts with <{local_name(element)}>, where <{roots.split()[0]}> was expected")
    return element


def broken(error: etree.XMLSyntaxError) -> BadPiece:
    """The parser's complaint, without its line number, which counts from the start of a piece."""
    cause = str(error.msg).partition(", line")[0]
    return BadPiece(f"it is cut short, or is not well-formed XML ({cause})")


def local_name(element: Element) -> str:
    """An element's name without its namespace. Empty for an entity."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inner_text(element: Element | None) -> str:
    """All the text inside, on one line. Only HTML's own entities stand for anything."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        parts.append(_shown_by(child))
        parts.append(child.tail or "")
    return "".join(parts).replace("\n", " ").replace("\r", " ")


def _shown_by(child: Element) -> str:
    if child.tag is etree.Entity:  # type: ignore[comparison-overlap]
        return html5.get((child.text or "").removeprefix("&"), " ")
    name = local_name(child)
    if name in _LEFT_TO_THE_CLEANER:
        return f"<{name}>{inner_text(child)}</{name}>"
    if name == "math":
        return _formula(child)
    if name == "inline-formula":
        return _inline_formula(child)
    if name in _SET_APART:
        return f" {inner_text(child)} "
    return inner_text(child)


def _inline_formula(formula: Element) -> str:
    """JATS gives a formula as MathML, as plain markup, or only as TeX or a picture, which cannot be read."""
    math = formula.find(".//{*}math")
    if math is not None:
        return _formula(math)
    if any(local_name(inside) in ("tex-math", "inline-graphic") for inside in formula.iter()):
        return HOLE
    return inner_text(formula)


def _formula(math: Element) -> str:
    """A formula is a word of its own, unless it is only an index for the word before: CO<math>₂</math>."""
    first_leaf = next(inside for inside in math.iter() if not len(inside))
    starts_with_index = not (first_leaf.text or "").strip()
    before = "" if starts_with_index else " "
    return f"{before}{_mathml_text(math)} "


def _mathml_text(element: Element) -> str:
    """MathML gives each letter an element, and the white space between elements means nothing."""
    name = local_name(element)
    if name in _MATHML_LEAVES:
        return inner_text(element).strip()
    if name == "mtext":
        return inner_text(element)
    if name == "mspace":
        return " "
    if name in _MATHML_UNSEEN:
        return ""
    parts = [_mathml_text(child) for child in element]
    if name in ("msup", "msubsup") and parts:
        parts[-1] = f"<sup>{parts[-1]}</sup>"
    return _MATHML_SEPARATORS.get(name, "").join(parts)


def split_records(path: Path, root: str, record: str) -> Iterator[tuple[bytes, int]]:
    """Documents that each hold some of the file's records. The last has the file's own end, so a cut one fails."""
    record_start = re.compile(f"<{record}[ >]".encode())
    record_end, root_end = f"</{record}>".encode(), f"</{root}>".encode()
    with files.open_measured(path) as (file, newly_read):
        opening = b""  # the first piece has the file's own
        rest = b""
        while data := file.read(_PIECE_BYTES):
            rest += data
            if len(rest) <= _PIECE_BYTES:
                continue
            last_end = rest.rfind(record_end)
            first_start = record_start.search(rest) if last_end > 0 else None
            if first_start:
                cut = last_end + len(record_end)
                yield b"".join((opening, memoryview(rest)[:cut], root_end)), newly_read()
                opening = opening or _opening(rest[: first_start.start()], root)
                rest = rest[cut:]
            elif len(rest) > MAX_RECORD_BYTES:
                raise BadPiece(f"it has no </{record}> within the limit of {MAX_RECORD_BYTES // 10**6} MB")
        yield opening + rest, newly_read()


def _opening(start: bytes, root: str) -> bytes:
    """Up to the end of the root's start tag, which declares the namespace."""
    found = re.search(f"<{root}[^>]*>".encode(), start)
    return start[: found.end()] if found else start
