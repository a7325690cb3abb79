"""XML with no entity expanded and nothing fetched, and large files cut into small documents."""

import re
from collections.abc import Iterator
from html.entities import html5
from pathlib import Path
from typing import Any

from lxml import etree

from srsadapt import files
from srsadapt.corpora.model import MAX_RECORD_BYTES
from srsadapt.errors import InputError

SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "no_network": True,
    "load_dtd": False,
    "remove_comments": True,
    "remove_pis": True,
}
Element = etree._Element
_APART = ("break", "br", "alt-text", "attrib", "term", "def", "list-item", "caption", "math")
_PIECE_BYTES = 1 << 21


class BadPiece(InputError):
    """A fault inside a file. Whoever knows the file adds its name."""


def parse(data: bytes, root: str) -> Element:
    try:
        element = etree.fromstring(data, etree.XMLParser(**SAFE))
    except etree.XMLSyntaxError as error:
        raise broken(error) from None
    if local_name(element) not in root.split():
        raise BadPiece(f"it starts with <{local_name(element)}>, where <{root.split()[0]}> was expected")
    return element


def broken(error: etree.XMLSyntaxError) -> BadPiece:
    return BadPiece(f"it is cut short, or is not well-formed XML ({str(error.msg).partition(', line')[0]})")


def local_name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def inner_text(element: Element | None) -> str:
    """All the text inside, on one line. Only HTML's own entities stand for anything."""
    if element is None:
        return ""
    parts = [element.text or ""]
    for child in element:
        if child.tag is etree.Entity:  # type: ignore[comparison-overlap]
            parts.append(html5.get((child.text or "")[1:], " "))
        elif (name := local_name(child)) == "sup":
            parts.append(f"<sup>{inner_text(child)}</sup>")  # the cleaning path knows when that starts a new token
        else:
            parts.append(f" {inner_text(child)} " if name in _APART else inner_text(child))
        parts.append(child.tail or "")
    return "".join(parts).replace("\n", " ").replace("\r", " ")


def split_records(path: Path, root: str, record: str) -> Iterator[tuple[bytes, int]]:
    """Documents that each hold some of the file's records. The last has the file's own end, so a cut one fails."""
    start, end = re.compile(b"<%b[ >]" % record.encode()), b"</%b>" % record.encode()
    with files.open_measured(path) as (file, newly_read):
        head = rest = b""
        while data := file.read(_PIECE_BYTES):
            rest += data
            if len(rest) > _PIECE_BYTES and (cut := rest.rfind(end)) > 0 and (first := start.search(rest)):
                whole, rest = memoryview(rest)[: cut + len(end)], rest[cut + len(end) :]
                yield b"".join((head, whole, b"</%b>" % root.encode())), newly_read()
                head = head or _opening(bytes(whole[: first.start()]), root)
            elif len(rest) > MAX_RECORD_BYTES:
                raise BadPiece(f"it has no </{record}> within the limit of {MAX_RECORD_BYTES // 10**6} MB")
        yield head + rest, newly_read()


def _opening(start: bytes, root: str) -> bytes:
    """Up to the end of the root's start tag, which declares the namespace."""
    found = re.search(b"<%b[^>]*>" % root.encode(), start)
    return start[: found.end()] if found else start
