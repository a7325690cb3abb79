"""The words that groups are drawn from: those that all the models have, apart from models that would spoil them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import regex

from srsadapt.evaluate.outlier_groups import Group, make_groups, sample_of
from srsadapt.evaluate.outlier_scores import FEWEST_DRUGS, FEWEST_OUTLIERS, outcome_of, positions_of
from srsadapt.evaluate.screening import Showing, Weakness, weaknesses
from srsadapt.stats.group_means import standard_error
from srsadapt.text import has_unspaced_script, match_key
from srsadapt.vectors import Case, Embedded, Model, WordModel

D_RAND, D_MANU = "D-Rand", "D-Manu"
_WORDS_OF_A_VOCABULARY = 2_000
# An encoder has every word, so without these limits it would have to encode whole lists.
_MOST_DRUGS = 2_000
_MOST_OUTLIERS = 1_000
_TRIAL_GROUPS = 200
_LETTERS = regex.compile(r"[\p{L}\p{M}]{2,}")  # `isalpha` refuses the vowel signs of Indic scripts


@dataclass(frozen=True)
class Pools:
    drugs: list[str]
    outliers: dict[str, list[str]]  # by set

    @property
    def words(self) -> list[str]:
        return [*self.drugs, *(word for words in self.outliers.values() for word in words)]

    def known_to(self, embedded: Embedded) -> "Pools":
        """A drug counts only if it is one key."""
        outliers = {name: [word for word in words if word in embedded.known] for name, words in self.outliers.items()}
        return Pools([drug for drug in self.drugs if drug in embedded.whole], outliers)

    def sampled(self, seed: int) -> "Pools":
        """Two spellings of a drug count once."""
        drugs = {match_key(drug): drug for drug in sorted(self.drugs)}.values()
        outliers = {name: sample_of(words, _MOST_OUTLIERS, seed) for name, words in self.outliers.items()}
        return Pools(sample_of(drugs, _MOST_DRUGS, seed), outliers)

    def groups(self, count: int, seed: int) -> list[Group]:
        """None from a pool that is too small."""
        groups = []
        for name, words in self.outliers.items():
            if len(self.drugs) >= FEWEST_DRUGS and len(words) >= FEWEST_OUTLIERS:
                groups += make_groups(name, self.drugs, words, count, seed)
        return groups


@dataclass
class Draw:
    """The pools of a run, and the models' vectors for them."""

    shared: Pools
    vectors: dict[str, dict[str, np.ndarray]] = field(default_factory=dict)
    own: dict[str, Pools] = field(default_factory=dict)
    set_apart: dict[str, Weakness] = field(default_factory=dict)


def draw_pools(
    models: Sequence[Model], drugs: Sequence[str], curated: Sequence[str], *, case: Case | str, lang: str, seed: int
) -> Draw:
    """Models with a vocabulary narrow the pools first. Encoders are then asked only for the words that are left."""
    listed = set(map(match_key, drugs))

    def pools_with(random_words: Sequence[str]) -> Pools:
        outliers = {D_RAND: sorted(set(random_words)), D_MANU: curated}
        return Pools(
            [drug for drug in drugs if "|" not in drug],  # it parts the members in a file of groups
            {name: [word for word in words if match_key(word) not in listed] for name, words in outliers.items()},
        )

    samples = {model.name: _random_words(model.vocabulary, lang, seed) for model in models if model.vocabulary}
    draw = Draw(pools_with([word for words in samples.values() for word in words]))
    embedded: dict[str, Embedded] = {}
    showings: dict[str, Showing] = {}

    def try_out(model: Model, offered: Pools) -> None:
        embedded[model.name] = model.look_up(draw.shared.words, case=case, lang=lang)
        draw.vectors[model.name] = embedded[model.name].known
        draw.own[model.name] = offered.known_to(embedded[model.name]).sampled(seed)
        showings[model.name] = _showing(draw.own[model.name], draw.vectors[model.name], seed)

    def narrow(pools: Pools, names: Sequence[str]) -> Pools:
        for name in names:
            pools = pools.known_to(embedded[name])
        return pools.sampled(seed)

    for model in models:
        if model.vocabulary:
            try_out(model, pools_with(samples[model.name]))
    draw.set_apart = weaknesses(showings) if showings else {}
    encoders = [model for model in models if model.vocabulary is None]
    if encoders and not any(showing.is_proven for showing in showings.values()):
        # Being the best of the vocabularies is then no right to narrow the encoders' words.
        for name, showing in showings.items():
            draw.set_apart[name] = Weakness.LOW_COVERAGE if showing.covered < FEWEST_DRUGS else Weakness.UNPROVEN
    sound = [name for name in samples if name not in draw.set_apart]
    draw.shared = narrow(pools_with([word for name in sound for word in samples[name]]), sound)

    for model in encoders:
        try_out(model, draw.shared)
    # Against the others, an encoder can show no more than the shared drugs.
    capped = {name: one._replace(covered=min(one.covered, len(draw.shared.drugs))) for name, one in showings.items()}
    weak = weaknesses(capped)
    draw.set_apart |= {model.name: weak[model.name] for model in encoders if model.name in weak}
    draw.shared = narrow(draw.shared, [model.name for model in encoders if model.name not in weak])
    return draw


def _random_words(model: WordModel, lang: str, seed: int) -> list[str]:
    return sample_of(filter(_is_word, model.in_language(lang).labels()), _WORDS_OF_A_VOCABULARY, seed)


def _is_word(key: str) -> bool:
    """Not a number or a mark, and of three letters or more, or of two where a letter is a syllable."""
    if key.isascii():
        return len(key) > 2 and key.isalpha()
    return _LETTERS.fullmatch(key) is not None and (len(key) > 2 or has_unspaced_script(key))


def _showing(pools: Pools, vectors: dict[str, np.ndarray], seed: int) -> Showing:
    groups = pools.groups(_TRIAL_GROUPS, seed)
    if not groups:
        return Showing(len(pools.drugs))
    positions = positions_of([outcome_of(group, vectors) for group in groups])
    error = standard_error(positions, [group.words for group in groups])
    return Showing(len(pools.drugs), float(positions.mean()) - 0.5, max(error, 1 / len(groups)))
