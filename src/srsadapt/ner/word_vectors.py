"""The tagger's own copy of an embedding, so that its folder needs no other file."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise

import numpy as np
import regex

from srsadapt.errors import InputError
from srsadapt.ner.encoders import encode_words, load_for_words, may_reopen
from srsadapt.ner.text_rules import TextRules
from srsadapt.progress import log
from srsadapt.vectors import Model, Subwords, WordModel, unit
from srsadapt.vectors.ngrams import ngram_buckets

MOST_WORDS = 500_000
_ONE_TOKEN = regex.compile(r"[^\W_]+|\S")
_LONGEST_WORD = 100  # characters that n-grams are taken from
_WORDS_AT_ONCE = 2_000
_WORDS_FOR_CENTRE = 20_000
_BANDS = (0, 300, 2_000, 6_000, 15_000, 35_000, 70_000)  # the ranks at which each band of commonness starts
_UNKNOWN = -1
_WORDS_CHECKED = 20
_SAME_VECTOR = 0.98  # a cosine


@dataclass
class TaggerVectors:
    """A word is looked up in lower case, the most frequent spelling winning. An unseen one is built, if it can be."""

    rules: TextRules
    words: list[str]  # by `rules.key`
    rows: np.ndarray  # float16, and so is `bucket_rows`; both are divided by one number, to fit
    centre: np.ndarray
    buckets: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))  # those that its words use, sorted
    bucket_rows: np.ndarray = field(default_factory=lambda: np.empty((0, 0), np.float16))
    ngrams: tuple[int, int, int] = (0, 0, 0)  # the shortest, the longest, and the number of buckets
    encoder: str = ""  # the spec of the model that gives new words their vectors, if it may be opened unasked
    needs_encoder: bool = False  # there is such a model, but the user must give it again
    _model: Model | None = field(default=None, init=False)
    _has_warned: bool = field(default=False, init=False)

    @classmethod
    def none(cls, rules: TextRules, dim: int) -> "TaggerVectors":
        """For a tagger whose vectors start at random."""
        return cls(rules, [], np.empty((0, dim), np.float16), np.zeros(dim, np.float32))

    @property
    def dim(self) -> int:
        return len(self.centre)

    @property
    def is_from_encoder(self) -> bool:
        return bool(self.encoder) or self.needs_encoder

    def knows(self, word: str) -> bool:
        place = self._place_of(word)
        return place != _UNKNOWN and bool(self.rows[place].any())

    def accept_encoder(self, model: Model) -> bool:
        """Take new words' vectors from this model, if it is the one that gave the others theirs."""
        known = np.flatnonzero(self.rows.any(axis=1))
        places = known[:: max(1, len(known) // _WORDS_CHECKED)]
        rows = encode_words(model, [self.words[place] for place in places])
        if rows.shape[1] != self.dim or np.median((rows * self.rows[places]).sum(axis=1)) < _SAME_VECTOR:
            return False
        self._model = model
        return True

    def vectors(self, words: Sequence[str], with_commonness: bool = False) -> np.ndarray:
        """Centred and of one length, so that no model gains or loses by its scale. An unknown word's is zero.

        Commonness is a further column for each band of the vocabulary, and one for the words outside it.
        """
        places = np.array([self._place_of(word) for word in words], np.int64)
        is_known = places != _UNKNOWN
        found = np.zeros((len(words), self.dim), np.float32)
        found[is_known] = self.rows[places[is_known]]
        keys = {position: self.rules.key(words[position]) for position in np.flatnonzero(~is_known).tolist()}
        unseen = [position for position, key in keys.items() if self.rules.is_word(key)]
        for start in range(0, len(unseen), _WORDS_AT_ONCE):
            some = unseen[start : start + _WORDS_AT_ONCE]
            found[some] = self._build([keys[position][:_LONGEST_WORD] for position in some])
        has_vector = found.any(axis=1, keepdims=True)
        scaled = np.asarray(unit(found - self.centre) * has_vector * np.float32(self.dim**0.5 / 2))
        return np.hstack([scaled, self._commonness(places)]) if with_commonness else scaled

    def _place_of(self, word: str) -> int:
        for key in self.rules.keys_to_try(word):
            if key in self._places:
                return self._places[key]
        return _UNKNOWN

    def _commonness(self, places: np.ndarray) -> np.ndarray:
        bands = np.zeros((len(places), len(_BANDS) + 1), np.float32)
        if not self.is_from_encoder:  # whose words are in no order of frequency, and include all those of training
            bands[np.arange(len(places)), np.digitize(places, _BANDS)] = 2
        return bands

    def _build(self, words: list[str]) -> np.ndarray:
        if len(self.buckets):
            return self._from_ngrams(words)
        if self._model is None and may_reopen(self.encoder):
            model = load_for_words(self.encoder)
            if not self.accept_encoder(model):
                raise other_vectors(model)
        if self._model:
            return encode_words(self._model, words)
        if self.is_from_encoder and not self._has_warned:
            self._has_warned = True
            log.warning(
                'Words that the tagger\'s corpus lacks, such as "%s", are read as unknown. For their vectors, give '
                "the model that it was trained with: --vectors, or load_tagger(path, vectors=model).",
                words[0],
            )
        return np.zeros((len(words), self.dim), np.float32)

    def _from_ngrams(self, words: list[str]) -> np.ndarray:
        """The mean of a word's n-gram rows. A bucket that was not kept counts as zero."""
        owners, buckets = ngram_buckets([word.encode() for word in words], *self.ngrams)
        places = np.minimum(np.searchsorted(self.buckets, buckets), len(self.buckets) - 1)
        is_kept = self.buckets[places] == buckets
        rows = self.bucket_rows[places].astype(np.float32) * is_kept[:, None]
        edges = np.searchsorted(owners, range(len(words) + 1))
        return np.array([rows[start:end].sum(axis=0) / max(1, end - start) for start, end in pairwise(edges)])

    @cached_property
    def _places(self) -> dict[str, int]:
        return {word: place for place, word in enumerate(self.words)}


def copy_vectors(model: Model, needed: Collection[str], rules: TextRules) -> TaggerVectors:
    """The model's commonest single words, and any of `needed` that it has further down. An encoder gives just those."""
    if model.vocabulary is None:
        return _encoded(load_for_words(model), sorted(set(map(rules.key, needed))), rules)
    wanted = {key for word in needed for key in rules.keys_to_try(word)}
    spellings, rows = _single_words(model.vocabulary, wanted, rules)
    scale = np.abs(rows).max() or 1
    rows /= scale
    copy = TaggerVectors(rules, list(spellings), rows.astype(np.float16), rows[:_WORDS_FOR_CENTRE].mean(axis=0))
    subwords = model.subwords()
    if subwords:
        copy.ngrams = (subwords.shortest, subwords.longest, len(subwords.rows))
        copy.buckets = _trained_buckets(list(spellings.values()), subwords)
        parts = np.array_split(copy.buckets, len(copy.buckets) // _WORDS_AT_ONCE + 1)
        copy.bucket_rows = np.concatenate([(subwords.rows[part] / scale).astype(np.float16) for part in parts])
    return copy


def _encoded(model: Model, words: list[str], rules: TextRules) -> TaggerVectors:
    rows = encode_words(model, words)
    if not rows.any():
        raise _knows_no_word(model)
    copy = TaggerVectors(rules, words, rows.astype(np.float16), rows.mean(axis=0))
    if may_reopen(model.spec):
        copy.encoder = model.spec
    else:
        copy.needs_encoder = True
    return copy


def other_vectors(model: Model) -> InputError:
    return InputError(
        f"{model.name} gives other vectors than this tagger was trained on. "
        "Give that model with --vectors, or train the tagger again."
    )


def _knows_no_word(model: Model) -> InputError:
    return InputError(
        f"{model.name} knows no word of this corpus. Use vectors of its language. {model.describe_keys()}"
    )


def _single_words(model: WordModel, wanted: set[str], rules: TextRules) -> tuple[dict[str, str], np.ndarray]:
    """Each key's most frequent spelling, and the vectors of those."""
    spellings: dict[str, str] = {}
    parts = []
    for block in model.blocks():
        keys = rules.key(block.labels).split("\0")
        has_room = len(spellings) < MOST_WORDS
        picks = [row for row, key in enumerate(keys) if (has_room or key in wanted) and key not in spellings]
        picks = [row for row in picks if _ONE_TOKEN.fullmatch(keys[row]) and keys[row].isprintable()]
        if not picks:
            continue
        spelt, vectors = block.read(picks)
        if not np.isfinite(vectors).all():
            raise model.damaged("it holds NaN or infinity")
        kept = []
        for place, (row, spelling) in enumerate(zip(picks, spelt, strict=True)):
            if " " not in spelling and keys[row] not in spellings:
                spellings[keys[row]] = spelling
                kept.append(place)
        parts.append(vectors[kept])
    if wanted.isdisjoint(spellings):
        raise _knows_no_word(model)
    return spellings, np.concatenate(parts).astype(np.float32, copy=False)


def _trained_buckets(words: list[str], subwords: Subwords) -> np.ndarray:
    """The buckets that these words use. The others hold only their random start."""
    is_used = np.zeros(len(subwords.rows), bool)
    for start in range(0, len(words), _WORDS_AT_ONCE):
        encoded = [word.encode() for word in words[start : start + _WORDS_AT_ONCE]]
        _, buckets = ngram_buckets(encoded, subwords.shortest, subwords.longest, len(subwords.rows))
        is_used[buckets] = True
    return np.flatnonzero(is_used)
