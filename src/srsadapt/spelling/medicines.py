"""Generic drugs' names in a language that no source lists them in."""

from srsadapt.languages import Language
from srsadapt.spelling.learning import learn
from srsadapt.spelling.model import letters_of
from srsadapt.terminology.medicines import approved_generics
from srsadapt.terminology.open_sources import open_sources

_LEAST_LIKELY = 0.05
_SHORTEST = 5  # letters; a shorter string is too often some other word


def respelt_medicines(lang: Language) -> list[str]:
    """The likely spellings of US medicines' generic names, in lower case. Some are no word, so look each up.

    Raises:
        SourceError: One of the open terminologies, or the dictionary, could not be fetched.
    """
    learnt = learn(open_sources(lang), lang)
    found = (guess for name in approved_generics() for guess in learnt.spelling.spell(name))
    likely = {
        word for word, probability in found if probability >= _LEAST_LIKELY and len(letters_of(word)) >= _SHORTEST
    }
    # A drug that the dictionary knows is listed from there. Any other word that it knows is no drug.
    return sorted(word for word in likely if not learnt.meanings(word))
