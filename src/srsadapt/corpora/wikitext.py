"""From wikitext to prose."""

import re
from collections.abc import Collection

import mwparserfromhell
import regex
from mwparserfromhell import nodes
from mwparserfromhell.wikicode import Wikicode

from srsadapt.corpora.markup import strip_tags
from srsadapt.corpora.source import HOLE
from srsadapt.corpora.wiki_templates import Arguments, shown_by

# In these two, an element that is never closed must not take the text up to the next one with it.
_NO_PROSE = re.compile(
    r"<!--.*?(?:-->|\Z)|<ref\b(?:\"[^\"<]*\"|[^<>\"])*+(?:(?<=/)|(?<=/ ))>"
    r"|<(ref|gallery|timeline|imagemap|score|syntaxhighlight|source)\b(?:(?!<\1\b).)*?</\1\s*>"
    r"|</?ref\b[^<>]*>"
    r"|'{2,5}|__[A-Z]+__",  # an unclosed '' would make the parser give up on the markup around it
    re.DOTALL | re.IGNORECASE,
)
_FORMULA = re.compile(r"<(math|chem|ce)\b[^<>]*>(?P<tex>(?:(?!<\1\b).)*?)</\1\s*>", re.DOTALL | re.IGNORECASE)
# Citations hold most of the arguments of a page, and the parser is slow over arguments.
_CITATION = re.compile(r"\{\{(?:[Cc]it[ae] (?!requerida)|[Ss]fn)[^{}]*+\}\}")
_LINK = re.compile(r"\[\[\s*([^\[\]|:\n]+?)\s*:\s*([^\[\]|\n]+?)\s*[|\]]")
# Categories and links to other wikis end their line, whatever a language calls them.
_FOOTER_LINKS = re.compile(r"(?m)(?:\[\[[^\W\d_][^\[\]|:\d\n]*:[^\[\]\n]*\]\][ \t]*){1,50}+$")
_MEDIA = re.compile(
    r":.*\.(?:jpe?g|png|svg|gif|tiff?|webp|webm|og[gva]|pdf|mid|wav|mp3|xcf|stl|djvu)\s*$", re.IGNORECASE
)

# An unknown template that looks like a box or a banner: it spans lines, or has no numbered argument.
_BOX = "\ufdd1"
_UNKNOWN = f"[{HOLE}{_BOX}]"
# Where an unknown template takes nothing from its sentence.
_NOTE_AFTER_PUNCTUATION = re.compile(rf"""{_UNKNOWN}(?:(?<=[.,;!?。].)|(?<=[.!?]["”»)].)){_UNKNOWN}*+(?!\S)""")
_BOX_BEFORE_PARAGRAPH = regex.compile(rf"{_BOX}(?<=(?:^|。) {{0,3}}.)[{_BOX} ]*+(?=[\p{{Lu}}\p{{Lo}}])", re.MULTILINE)
_ASIDE = re.compile(r"[(（][^()（）\n]*+[)）]")


def prose(wikitext: str, category_prefixes: Collection[str]) -> str:
    """The text that an article shows. `HOLE` stands for each part of a sentence that cannot be known."""
    text = _FORMULA.sub(_formula_text, _NO_PROSE.sub("", wikitext))
    text = _CITATION.sub("", text)
    # The parser is slow over HTML, and quadratic over tags that are never closed.
    text = strip_tags(_FOOTER_LINKS.sub("", text))
    text = _text_of(mwparserfromhell.parse(text), category_prefixes)
    text = _NOTE_AFTER_PUNCTUATION.sub("", text)
    text = _BOX_BEFORE_PARAGRAPH.sub("", text).replace(_BOX, HOLE)
    if HOLE in text:
        # A sentence is whole without its aside, which is mostly a pronunciation or a foreign name.
        text = _ASIDE.sub(lambda aside: " " if HOLE in aside[0] else aside[0], text)
    return strip_tags(text)  # the raised text of templates


def _formula_text(formula: re.Match[str]) -> str:
    """TeX is read only if it is a plain word, as in <chem>H2O</chem>."""
    tex = formula["tex"].strip()
    return tex if tex.isalnum() else HOLE


def _text_of(code: Wikicode, category_prefixes: Collection[str]) -> str:
    return "".join([_node_text(node, category_prefixes) for node in code.nodes])


def _node_text(node: nodes.Node, category_prefixes: Collection[str]) -> str:
    if isinstance(node, (nodes.Text, nodes.HTMLEntity)):
        return str(node)
    if isinstance(node, nodes.Template):
        return _template_text(node, category_prefixes)
    inside = None
    if isinstance(node, nodes.Wikilink) and not _is_media_or_category(str(node.title), category_prefixes):
        inside = node.text or node.title
    elif isinstance(node, (nodes.Heading, nodes.ExternalLink)):
        inside = node.title
    elif isinstance(node, nodes.Tag) and str(node.tag).lower() != "table":
        inside = node.contents
    return _text_of(inside, category_prefixes) if inside else " "


def _is_media_or_category(title: str, category_prefixes: Collection[str]) -> bool:
    prefix, colon, _ = title.partition(":")
    return bool(colon) and (prefix.strip().casefold() in category_prefixes or _MEDIA.search(title) is not None)


def _template_text(template: nodes.Template, category_prefixes: Collection[str]) -> str:
    def read_arguments() -> Arguments:
        arguments = Arguments([], set())
        for parameter in template.params:
            name = str(parameter.name).strip()
            if name.isdecimal():
                arguments.numbered.append(_text_of(parameter.value, category_prefixes).strip())
            else:
                arguments.named.add(name)
        return arguments

    text = shown_by(_text_of(template.name, category_prefixes), read_arguments)
    if text is not None:
        return text
    is_box = all(parameter.showkey for parameter in template.params) or "\n" in template
    return _BOX if is_box else HOLE


def prefixed_links(wikitext: str) -> list[tuple[str, str]]:
    """Each [[prefix:name]] as the folded prefix and the name's key."""
    return [(prefix.casefold(), title_key(name)) for prefix, name in _LINK.findall(_NO_PROSE.sub("", wikitext))]


def title_key(title: str) -> str:
    """The form in which two spellings of a page's title are equal."""
    return " ".join(title.replace("_", " ").split()).casefold()
