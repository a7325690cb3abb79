"""From wikitext to prose."""

import re
from collections.abc import Collection, Iterator

import mwparserfromhell
from mwparserfromhell import nodes

from srsadapt.corpora.markup import strip_tags

_NO_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b(?:\"[^\"<]*\"|[^<>\"])*+(?:(?<=/)|(?<=/ ))>"
    # An element that is never closed must not take the text up to the next one with it.
    r"|<(ref|gallery|math|chem|timeline|imagemap|score|syntaxhighlight|source)\b(?:(?!<\1\b).)*?</\1\s*>"
    r"|</?ref\b[^<>]*>"
    r"|'{2,5}|__[A-Z]+__",  # an unclosed '' would make the parser give up on the markup around it
    re.DOTALL | re.IGNORECASE,
)
_LINK = re.compile(r"\[\[\s*([^\[\]|:\n]+?)\s*:\s*([^\[\]|\n]+?)\s*[|\]]")
# Categories and links to other wikis end their line, whatever a language calls them.
_FOOTER_LINKS = re.compile(r"(?m)(?:\[\[[^\W\d_][^\[\]|:\d\n]*:[^\[\]\n]*\]\][ \t]*){1,50}+$")
_MEDIA = re.compile(
    r":.*\.(?:jpe?g|png|svg|gif|tiff?|webp|webm|og[gva]|pdf|mid|wav|mp3|xcf|stl|djvu)\s*$", re.IGNORECASE
)
_WRAPPERS = ("sub", "sup", "nowrap", "nobr", "lang", "small", "em")  # templates whose last argument is their text


def prose(wikitext: str, category_prefixes: Collection[str]) -> str:
    """Other templates are not expanded, so the numbers and units inside them are lost."""
    # The parser is slow over HTML, and quadratic over tags that are never closed.
    text = strip_tags(_FOOTER_LINKS.sub("", _NO_PROSE.sub("", wikitext)))
    return "".join(_texts(mwparserfromhell.parse(text), category_prefixes))


def _texts(code: mwparserfromhell.wikicode.Wikicode, category_prefixes: Collection[str]) -> Iterator[str]:
    for node in code.nodes:
        inner = None
        if isinstance(node, nodes.Text | nodes.HTMLEntity):
            yield str(node)
        elif isinstance(node, nodes.Wikilink):
            title = str(node.title)
            if not (
                _MEDIA.search(title)
                or (":" in title and title.partition(":")[0].strip().casefold() in category_prefixes)
            ):
                inner = node.text or node.title
        elif isinstance(node, nodes.Template):
            unnamed = [parameter.value for parameter in node.params if not parameter.showkey]
            inner = unnamed[-1] if unnamed and str(node.name).strip().lower() in _WRAPPERS else None
        elif isinstance(node, nodes.Heading | nodes.ExternalLink):
            inner = node.title
        elif isinstance(node, nodes.Tag) and str(node.tag).lower() != "table":
            inner = node.contents
        if inner:
            yield from _texts(inner, category_prefixes)
        elif not isinstance(node, nodes.Text | nodes.HTMLEntity):
            yield " "


def prefixed_links(wikitext: str) -> list[tuple[str, str]]:
    """Each [[prefix:name]] as the folded prefix and the name's key."""
    return [(prefix.casefold(), title_key(name)) for prefix, name in _LINK.findall(_NO_PROSE.sub("", wikitext))]


def title_key(title: str) -> str:
    return " ".join(title.replace("_", " ").split()).casefold()
