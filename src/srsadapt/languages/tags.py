"""Language tags."""

from dataclasses import dataclass
from functools import cache

import regex

from srsadapt.errors import InputError

_LONGEST_CODE = 3
_NESTED_REGIONS = 1  # CLDR's distance between a region and one that holds it: es-MX and es-419
# ISO 15924 codes that stand for several of Unicode's scripts, or for a variant of one.
_UNICODE_SCRIPTS = {"Jpan": ("Hani", "Hira", "Kana"), "Kore": ("Hang",), "Hans": ("Hani",), "Hant": ("Hani",)}


@dataclass(frozen=True)
class Language:
    """A language, with its script and any region, as a translator or a terminology is told it."""

    tag: str  # pt-BR
    code: str  # pt
    alpha3: str  # por
    script: str  # Latn
    region: str = ""  # BR, if the tag has one

    @property
    def name(self) -> str:
        import langcodes

        return langcodes.get(self.tag).display_name()

    @property
    def own_name(self) -> str:
        """Its name in the language itself."""
        import langcodes

        return langcodes.get(self.tag).autonym()

    def covers(self, tag: str) -> bool:
        """Whether a name tagged `tag` is in this language: regions share their names, scripts do not."""
        try:
            other = language(tag)
        except InputError:
            return False
        return (other.code, other.script) == (self.code, self.script)

    def is_other_region(self, tag: str) -> bool:
        """Whether this language and `tag` each name a region, and not the same: pt-BR and pt-PT."""
        import langcodes

        if not (self.region and language(tag).region):
            return False
        other = language(tag).tag
        return min(langcodes.tag_distance(self.tag, other), langcodes.tag_distance(other, self.tag)) > _NESTED_REGIONS

    @property
    def region_name(self) -> str:
        """The English name of its region or, if the tag has none, of the region that CLDR takes it to mean."""
        import langcodes

        return langcodes.get(self.tag).maximize().territory_name() or ""

    def has_own_letters(self, text: str) -> bool:
        """Whether some of a text is in this language's script."""
        return _letter_of(self.script).search(text) is not None


@cache
def _letter_of(script: str) -> "regex.Pattern[str]":
    letters = "".join(rf"\p{{Script={name}}}" for name in _UNICODE_SCRIPTS.get(script, (script,)))
    try:
        return regex.compile(f"[{letters}]")
    except regex.error:  # a variant or a mixture of scripts that Unicode does not name
        return regex.compile(r"\p{Letter}")


@cache
def language(tag: str) -> Language:
    """Read a tag (`es`, `pt_br`, `SPA`) or a language's name (`Spanish`, `español`)."""
    import langcodes

    tag = tag.strip()
    try:
        if langcodes.tag_is_valid(tag):
            found = langcodes.get(tag)
        elif len(tag) > _LONGEST_CODE:
            found = langcodes.find(tag)
        else:
            found = None
        if found and found.language:
            script = found.maximize().script or "Latn"
            return Language(found.to_tag(), found.language, found.to_alpha3(), script, found.territory or "")
    except (LookupError, ValueError):
        pass
    raise InputError(f'"{tag}" is not a language. Give a tag such as es, fr, ja or pt-BR.')
