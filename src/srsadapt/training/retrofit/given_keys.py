"""The keys under which a name will be looked up. It has to be taught under those, or the lesson is never used."""

from collections.abc import Iterable

from srsadapt.text import Tokenizer
from srsadapt.training.retrofit.word_space import UNRANKED, WordSpace
from srsadapt.vectors.lookup import keys_of


class GivenKeys:
    """The keys of the models that are to be taught."""

    def __init__(self, spaces: Iterable[WordSpace]) -> None:
        self._rank_of: dict[str, float] = {}
        for space in spaces:
            self._rank_of.update(zip(space.words, space.ranks.tolist(), strict=True))

    def of(self, text: str, tokenizer: Tokenizer) -> list[str]:
        """A text's tokens, but for what a model holds in one piece, such as heart_attack or crohn's."""
        keys = keys_of(text, tokenizer, self._rank_of)
        if tokenizer.lowercase:
            return keys
        return [self._in_usual_case(key, tokenizer) for key in keys]

    def _in_usual_case(self, key: str, tokenizer: Tokenizer) -> str:
        """A terminology writes Headache where a text has headache. AIDS stays apart from aids."""
        lowered = tokenizer.lower(key)
        is_heading = key[1:] == lowered[1:] or key.istitle()  # Heart-attack, Heart-Attack
        if is_heading and self._rank_of.get(lowered, UNRANKED) < self._rank_of.get(key, UNRANKED):
            return lowered
        return key
