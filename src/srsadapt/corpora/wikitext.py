"""From wikitext to prose."""

import re

import mwparserfromhell

_NO_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b[^<>]*/>|<(ref|gallery|math|chem|timeline|imagemap|score|syntaxhighlight|source)\b.*?(?:</\1\s*>|\Z)"
    r"|'{2,5}|__[A-Z]+__",  # an unclosed '' would make the parser give up on the markup around it
    re.DOTALL | re.IGNORECASE,
)
_LINK = re.compile(r"\[\[\s*([^\[\]|:\n]+?)\s*:\s*([^\[\]|\n]+?)\s*[|\]]")
_PREFIXED = re.compile(r"[^\s:]+\s?:\S|[^\s:]+\s?:\s.*\.\w{3,4}$")


def prose(wikitext: str) -> str:
    """Templates are not expanded, so the numbers and units inside them are lost."""
    code = mwparserfromhell.parse(_NO_PROSE.sub("", wikitext))
    for link in code.ifilter_wikilinks():
        if _PREFIXED.match(str(link.title).strip()):  # a file, a category or another wiki
            link.text = " "
    for tag in code.filter_tags():
        if str(tag.tag).lower() == "table":
            tag.contents = ""
        elif str(tag.tag).lower() == "br":
            tag.contents = " "
    return str(code.strip_code(collapse=False))


def prefixed_links(wikitext: str) -> list[tuple[str, str]]:
    """Each [[prefix:name]] as the folded prefix and the name's key."""
    return [(prefix.casefold(), title_key(name)) for prefix, name in _LINK.findall(_NO_PROSE.sub("", wikitext))]


def title_key(title: str) -> str:
    return " ".join(title.replace("_", " ").split()).casefold()
