"""`corpus stats`: a corpus's size, and how much of a pair set a model trained on it would cover."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from srsadapt import files
from srsadapt.errors import SrsadaptError
from srsadapt.manifests import language_of
from srsadapt.pairs import PairSet, choose_sets
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.training.tokens import END, corpus_files, count_tokens
from srsadapt.vectors import Block, WordModel


@dataclass(frozen=True)
class SetCoverage:
    dataset: str
    pairs_total: int
    pairs_covered: int
    terms_total: int
    terms_covered: int
    missing_words: dict[str, int]  # with the number of pairs that each is in


@dataclass(frozen=True)
class CorpusStats(Record):
    rows_field = "coverage"
    lines: int
    tokens: int
    distinct_words: int
    min_count: int
    vocabulary: int  # the words that occur at least that often
    coverage: list[SetCoverage]


class _Vocabulary(WordModel):
    """Words with no vectors yet, so that terms are looked up just as `benchmark` will."""

    def __init__(self, words: list[str]) -> None:
        self._words = words

    def blocks(self) -> Iterator[Block]:
        yield Block("\0".join(self._words), lambda picks: ([self._words[p] for p in picks], np.ones((len(picks), 1))))


def corpus_stats(
    corpora: files.Paths,
    datasets: files.Paths = (),
    *,
    lang: str | None = None,
    min_count: int = 5,
    workspace: files.PathLike = ".",
) -> CorpusStats:
    """The sets are chosen as `benchmark` chooses them."""
    paths, tokenizer = corpus_files(corpora, None, lang)
    sets: list[PairSet] = []
    try:
        own_lang = None if datasets else language_of(paths[0])
        sets = choose_sets(files.listed(datasets), lang or own_lang, workspace)
    except SrsadaptError as error:
        if datasets or lang:
            raise
        log.warning("No coverage is shown: %s", error)
    counted = count_tokens(paths, tokenizer)
    words = [counted.words[number] for number in counted.most_frequent(min_count)]
    model = _Vocabulary(words)
    model.tokenizer = tokenizer
    coverage = []
    for pairs in sets:
        terms = {side.text for pair in pairs.pairs for side in pair.sides}
        missing = model.look_up(terms, lang=pairs.lang or lang).missing
        gaps = [{word for side in pair.sides for word in missing.get(side.text, ())} for pair in pairs.pairs]
        by_use = dict(Counter(word for gap in gaps for word in sorted(gap)).most_common())
        coverage.append(
            SetCoverage(pairs.label, len(gaps), gaps.count(set()), len(terms), len(terms) - len(missing), by_use)
        )
    return CorpusStats(
        int(counted.counts[END]), counted.tokens, len(counted.words) - 1, min_count, len(words), coverage
    )
