"""Language tags, and how the services spell them."""

from dataclasses import dataclass
from functools import cache

from srsadapt.errors import InputError


@dataclass(frozen=True)
class Language:
    tag: str  # pt-BR
    code: str  # pt
    alpha3: str  # por
    script: str  # Latn

    @property
    def name(self) -> str:
        import langcodes

        return langcodes.get(self.tag).display_name()

    def covers(self, tag: str) -> bool:
        """Whether a name tagged `tag` is in this language: regions share their names, scripts do not."""
        try:
            other = language(tag)
        except InputError:
            return False
        return (other.code, other.script) == (self.code, self.script)


# UMLS has its own codes for these; its others are ISO 639-2.
_UMLS_CODES = {"hr": "SCR", "nb": "NOR", "is": "ISL"}


def umls_code(lang: Language) -> str:
    import langcodes

    return _UMLS_CODES.get(lang.code) or langcodes.get(lang.code).to_alpha3(variant="B").upper()


@cache
def language(tag: str) -> Language:
    """Read a tag (`es`, `pt_br`, `SPA`) or a language's name (`Spanish`, `español`)."""
    import langcodes

    tag = tag.strip()
    try:
        found = langcodes.get(tag) if langcodes.tag_is_valid(tag) else langcodes.find(tag) if len(tag) > 3 else None
        if found and found.language:
            return Language(found.to_tag(), found.language, found.to_alpha3(), found.maximize().script or "Latn")
    except (LookupError, ValueError):
        pass
    raise InputError(f'"{tag}" is not a language. Give a tag such as es, fr, ja or pt-BR.')
