"""Language tags."""

from dataclasses import dataclass
from functools import cache

from srsadapt.errors import InputError

_LONGEST_CODE = 3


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
            return Language(found.to_tag(), found.language, found.to_alpha3(), found.maximize().script or "Latn")
    except (LookupError, ValueError):
        pass
    raise InputError(f'"{tag}" is not a language. Give a tag such as es, fr, ja or pt-BR.')
