"""Bytes to text."""

from srsadapt.errors import InputError

# What editors and spreadsheets save in. Left to choose among all, chardet takes short Spanish files for Romanian.
_ENCODINGS = [
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "mac-roman", "koi8-r"),
    *(f"cp125{n}" for n in range(9)),
    *("cp874", "cp932", "euc-jp", "gb18030", "cp949", "big5"),
]


def encoding_of(data: bytes, name: object) -> str:
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data) or 1, include_encodings=_ENCODINGS)["encoding"]
    if not encoding:
        raise InputError(f"{name} is not a text file.")
    return "utf-8" if encoding == "ascii" else encoding  # the start of a long file may be all ASCII


def decode(data: bytes, name: object) -> str:
    try:
        return data.decode(encoding_of(data, name))
    except UnicodeDecodeError:
        raise InputError(f"{name} mixes encodings, or is cut short. Save it again as UTF-8.") from None
