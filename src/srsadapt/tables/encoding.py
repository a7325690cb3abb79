"""Bytes to text."""

import codecs
from collections.abc import Iterator
from pathlib import Path

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language

_BLOCK_BYTES = 1 << 20
_LONGEST_LINE = 4 * _BLOCK_BYTES

# What editors and spreadsheets save in. Left to choose among all, chardet takes short Spanish files for Romanian.
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
_WESTERN = ["cp1252", "mac-roman"]
_CODE_PAGES = {  # by language or script
    "bs cs hr hu pl ro sk sl sq": ["cp1250"],
    "Cyrl": ["cp1251", "koi8-r"],
    "el": ["cp1253"],
    "az tr": ["cp1254"],
    "Hebr": ["cp1255"],
    "Arab": ["cp1256"],
    "et lt lv": ["cp1257"],
    "vi": ["cp1258"],
    "th": ["cp874"],
    "ja": ["cp932", "euc-jp"],
    "Hans": ["gb18030"],
    "Hant": ["big5"],
    "ko": ["cp949"],
}


def _mixed(name: object) -> InputError:
    return InputError(f"{name} mixes encodings, or is cut short. Save it as UTF-8; `iconv -c` drops stray bytes.")


def encoding_of(data: bytes, name: object, lang: Language | None = None) -> str:
    """`lang` narrows the choice, since a few corrections in a sheet of English are too little to tell by."""
    import chardet

    own = [pages for users, pages in _CODE_PAGES.items() if not lang or {lang.code, lang.script} & set(users.split())]
    pages = own[0] if lang and own else sum(own, _WESTERN)
    found = chardet.detect(
        data, max_bytes=len(data) or 1, include_encodings=_UNICODE + pages, no_match_encoding=pages[0]
    )
    encoding = found["encoding"]
    if not encoding:
        raise InputError(f"{name} is not a text file, or is in an unusual encoding. Save it as UTF-8.")
    if not encoding.lower().startswith(("utf", "ascii")):
        # UTF-8 with a stray byte in it fits some code page, and every accent would come out wrong.
        as_utf8 = data.decode("utf-8", "replace")
        if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) > 3 * as_utf8.count("\ufffd"):
            raise _mixed(name)
    return encoding


def decode(data: bytes, name: object, lang: Language | None = None) -> str:
    try:
        return data.decode(encoding_of(data, name, lang))
    except UnicodeDecodeError:
        raise _mixed(name) from None


def text_blocks(path: Path, lang: Language | None = None) -> Iterator[tuple[str, int]]:
    """A text of any size, compressed or not, in blocks that end with a line, each with the bytes that it took on disk.

    A line of millions of characters is cut between words.
    """
    with files.open_measured(path) as (file, newly_read):
        decoder, rest = None, ""
        while data := file.read(_BLOCK_BYTES) + file.readline(_LONGEST_LINE):
            # The encoding is told from the first block that is not plain ASCII, which every candidate reads alike.
            if not decoder and (not data.isascii() or b"\0" in data):
                decoder = codecs.getincrementaldecoder(encoding_of(data, path, lang))()
            try:
                text = rest + (decoder.decode(data) if decoder else data.decode())
            except UnicodeDecodeError:
                raise _mixed(path) from None
            cut = max(text.rfind("\n"), text.rfind("\r")) + 1
            if not cut and len(text) > _LONGEST_LINE:
                cut = text.rfind(" ") + 1 or len(text)
            rest = text[cut:]
            if cut:
                yield text[:cut], newly_read()
        if rest:
            yield rest, newly_read()
