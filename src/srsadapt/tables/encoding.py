"""Bytes to text."""

import codecs
from collections.abc import Iterator, Sequence
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language, profile_of
from srsadapt.tables.known_letters import showing_known_letters

_BLOCK_BYTES = 1 << 20
_LONGEST_LINE = 4 * _BLOCK_BYTES

# What editors and spreadsheets save in. Left to choose among all, chardet takes short Spanish files for Romanian.
_UNICODE = "ascii utf-8 utf-8-sig utf-16 utf-16-le utf-16-be utf-32".split()
_USUAL_CODE_PAGES = (
    "cp1252 mac-roman cp1250 cp1251 koi8-r cp1253 cp1254 cp1255 cp1256 cp1257 cp1258 cp874 cp932 euc-jp gb18030 big5 "
    "cp949"
).split()


def code_pages_of(lang: Language | None) -> Sequence[str]:
    return (lang and profile_of(lang).code_pages) or _USUAL_CODE_PAGES


def encoding_of(data: bytes, name: object, lang: Language | None) -> str:
    """`lang` narrows the choice, since a few words in a table of English are too little to tell by."""
    import chardet

    code_pages = code_pages_of(lang)
    if lang:
        code_pages = showing_known_letters(data, lang, code_pages) or code_pages
    candidates = [*_UNICODE, *code_pages]
    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=candidates, no_match_encoding=code_pages[0]
    )
    if not found["encoding"]:
        raise InputError(f"{name} is not a text file, or is in an unusual encoding. Save it as UTF-8.")
    return found["encoding"].lower()


def is_unicode(encoding: str) -> bool:
    return encoding.startswith(("utf", "ascii"))


def decode(data: bytes, name: object, lang: Language | None = None, *, encoding: str | None = None) -> str:
    encoding = encoding or encoding_of(data, name, lang)
    _refuse_damaged_utf8(data, name, encoding)
    try:
        return data.decode(encoding)
    except UnicodeDecodeError:
        raise _mixed(name) from None


def _refuse_damaged_utf8(data: bytes, name: object, encoding: str) -> None:
    """UTF-8 with a stray byte in it fits some code page, in which every accent would come out wrong."""
    if not is_unicode(encoding):
        as_utf8 = data.decode("utf-8", "replace")
        beyond_ascii = len(as_utf8) - len(as_utf8.encode("ascii", "ignore"))
        if beyond_ascii > 3 * as_utf8.count("\ufffd"):
            raise _mixed(name)


def _mixed(name: object) -> InputError:
    return InputError(f"{name} mixes encodings, or is cut short. Save it as UTF-8; `iconv -c` drops stray bytes.")


def text_blocks(path: Path, lang: Language | None = None) -> Iterator[tuple[str, int]]:
    """A text of any size, compressed or not, in blocks that end with a line, each with the bytes that it took on disk.

    A line of millions of characters is cut between words.
    """
    with files.open_measured(path) as (file, newly_read):
        decoder, rest = None, ""
        while data := file.read(_BLOCK_BYTES) + file.readline(_LONGEST_LINE):
            # The encoding is told from the first block that is not plain ASCII, which every candidate reads alike.
            if not decoder and (not data.isascii() or b"\0" in data):
                encoding = encoding_of(data, path, lang)
                _refuse_damaged_utf8(data, path, encoding)
                decoder = codecs.getincrementaldecoder(encoding)()
            try:
                text = rest + (decoder.decode(data) if decoder else data.decode())
            except UnicodeDecodeError:
                raise _mixed(path) from None
            cut = _end_of_whole_lines(text)
            rest = text[cut:]
            if cut:
                yield text[:cut], newly_read()
        if rest:
            yield rest, newly_read()


def _end_of_whole_lines(text: str) -> int:
    cut = max(text.rfind("\n"), text.rfind("\r")) + 1
    if not cut and len(text) > _LONGEST_LINE:
        return text.rfind(" ") + 1 or len(text)
    return cut
