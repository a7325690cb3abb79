"""A list of medicines, for telling whether a word is a drug's name."""

from collections import Counter
from collections.abc import Iterable, Mapping

from srsadapt.languages import Language
from srsadapt.tables import Row
from srsadapt.terminology.dictionary import dictionary_of, dictionary_translations
from srsadapt.terminology.english import everyday_english
from srsadapt.terminology.open_sources import drugbank_rows, orange_book_recipes

_SHORTEST = 4
# Counts in `everyday_english`. Aspirin has 3,700, Valium 700 and alcohol 23,000.
_COMMONEST_APPROVED = 6_000
_COMMONEST_SYNONYM = 500
_COMMONEST_OTHER = 100
_SMALLEST_FAMILY = 8


def medicine_names(lang: Language) -> list[str]:
    """Generic names and US brands, in lower case, without foods or the everyday words of English or of `lang`.

    English names are there in every language, as many languages write them. Beside them stand DrugBank's synonyms,
    which are mostly Spanish, French, Italian, German and Latin, and the language's dictionary's translations.

    Raises:
        SourceError: DrugBank's vocabulary, the Orange Book or the dictionary could not be fetched.
    """
    recipes = orange_book_recipes()
    ingredients = _ingredients(recipes)
    approved = ingredients | {name.partition(" ")[0] for name in ingredients}  # warfarin, of warfarin sodium
    rows = drugbank_rows()
    generics = set(_rarer_than(_COMMONEST_APPROVED, [*ingredients, *_families(rows)]))
    synonyms: set[str] = set()
    for row in rows:
        name = row["common_name"].lower()
        others = [other.lower() for other in row["synonyms"].split(" | ") if other.isalpha() and other[1:].islower()]
        if name in approved and _rarer_than(_COMMONEST_APPROVED, [name]):
            generics.add(name)
            synonyms.update(_rarer_than(_COMMONEST_SYNONYM, others))
        elif name.isalpha() and row["cas"] and _rarer_than(_COMMONEST_OTHER, [name]):  # a food has no CAS number
            generics.add(name)
            synonyms.update(_rarer_than(_COMMONEST_OTHER, others))
    brands = {name.lower() for name in recipes} | {name.lower().partition(" ")[0] for name in recipes}
    brands = set(_rarer_than(_COMMONEST_OTHER, filter(str.isalpha, brands)))
    return sorted(_with_translations(generics | synonyms | brands, lang))


def approved_generics() -> list[str]:
    """The one-word names of the ingredients of US medicines, without their salts: warfarin, insulin."""
    rows = drugbank_rows()
    known = {row["common_name"].lower() for row in rows}.union(_families(rows))
    ingredients = _ingredients(orange_book_recipes())
    first_words = known.intersection(name.partition(" ")[0] for name in ingredients)
    return sorted(_rarer_than(_COMMONEST_APPROVED, filter(str.isalpha, ingredients | first_words)))


def _ingredients(recipes: Mapping[str, Iterable[str]]) -> set[str]:
    return {part.strip() for sold in recipes.values() for recipe in sold for part in recipe.split(";")}


def _rarer_than(count: int, names: Iterable[str]) -> list[str]:
    return [name for name in names if len(name) >= _SHORTEST and everyday_english().get(name, 0) < count]


def _families(rows: Iterable[Row]) -> list[str]:
    """The words that start many names, and may be no name by themselves: insulin, interferon."""
    first_words = Counter(row["common_name"].lower().partition(" ")[0] for row in rows if row["cas"])
    return [word for word, count in first_words.items() if count >= _SMALLEST_FAMILY and word.isalpha()]


def _with_translations(names: set[str], lang: Language) -> set[str]:
    dictionary = dictionary_of(lang)
    if not dictionary:
        return names
    everyday: set[str] = set()
    for headword, senses in dictionary.articles():
        if everyday_english().get(headword, 0) >= _COMMONEST_SYNONYM and headword not in names:
            everyday.update(text.lower() for sense in senses for text in sense.translations)
    translations = dictionary_translations(approved_generics(), lang)
    return (names | {text.lower() for texts in translations.values() for text in texts}) - everyday
