"""Generic drugs' names in a language that no source lists them in."""

from srsadapt.languages import Language
from srsadapt.spelling.learning import learn
from srsadapt.terminology.medicines import approved_generics
from srsadapt.terminology.open_sources import open_sources

_LEAST_LIKELY = 0.05


def respelt_medicines(lang: Language) -> list[str]:
    """The likely spellings of US medicines' generic names, in lower case. Some are no word, so look each up.

    Raises:
        SourceError: One of the open terminologies, or the dictionary, could not be fetched.
    """
    spelling = learn(open_sources(lang), lang).spelling
    found = (guess for name in approved_generics() for guess in spelling.spell(name))
    return sorted({word for word, probability in found if probability >= _LEAST_LIKELY})
