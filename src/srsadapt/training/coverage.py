"""`corpus stats`: a corpus's size, and how much of a pair set a model trained on it would cover."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from srsadapt import files
from srsadapt.errors import SrsadaptError
from srsadapt.manifests import language_of
from srsadapt.pairs import PairSet, PairSources, choose_sets, listed_sources
from srsadapt.progress import log
from srsadapt.records import Record
from srsadapt.text import Tokenizer
from srsadapt.training.tokens import END, corpus_files, count_tokens
from srsadapt.vectors import Block, WordModel


@dataclass(frozen=True)
class SetCoverage:
    """How much of one pair set has all its words in the vocabulary."""

    dataset: str
    pairs_total: int
    pairs_covered: int
    terms_total: int
    terms_covered: int
    missing_words: dict[str, int]  # with the number of pairs that each is in


@dataclass(frozen=True)
class CorpusStats(Record):
    """What `corpus_stats` found.

    Attributes:
        lines: The corpus's lines.
        tokens: Its tokens.
        distinct_words: How many different words those are.
        min_count: How often a word had to occur.
        vocabulary: How many words occur that often.
        coverage: What those words cover of each pair set.
    """

    rows_field = "coverage"
    lines: int
    tokens: int
    distinct_words: int
    min_count: int
    vocabulary: int
    coverage: list[SetCoverage]


class _UntrainedModel(WordModel):
    """Words with no vectors yet, so that terms are looked up just as `benchmark` will."""

    def __init__(self, words: list[str], tokenizer: Tokenizer) -> None:
        self._words = words
        self.tokenizer = tokenizer

    def blocks(self) -> Iterator[Block]:
        yield Block("\0".join(self._words), self._read)

    def _read(self, rows: Sequence[int]) -> tuple[list[str], np.ndarray]:
        return [self._words[row] for row in rows], np.ones((len(rows), 1))


def corpus_stats(
    corpora: files.Paths,
    datasets: PairSources = (),
    *,
    lang: str | None = None,
    min_count: int = 5,
    workspace: files.PathLike = ".",
) -> CorpusStats:
    """Measure a corpus, and how much of some pair sets a model trained on it would cover.

    Args:
        corpora: Files or folders, of raw text or of prepared corpora.
        datasets: The pair sets, as `benchmark` takes them. By default, those of the language.
        lang: Whose pairs to take. By default, the language and region that the corpus was made for.
        min_count: How often a word must occur, as `train` would be told.
        workspace: Where releases are looked for.

    Returns:
        The corpus's size, and for each set the pairs and terms that are covered and the words that are missing.

    Example:
        >>> stats = srsadapt.corpus_stats("starter/text-es.txt", lang="es", min_count=1)
        >>> stats.vocabulary == stats.distinct_words
        True
    """
    paths, tokenizer = corpus_files(corpora, None, lang)
    sources = listed_sources(datasets)
    try:
        sets = choose_sets(sources, lang or language_of(paths[0]), workspace)
    except SrsadaptError as error:
        if sources or lang:
            raise
        log.warning("No coverage is shown: %s", error)
        sets = []
    counted = count_tokens(paths, tokenizer)
    vocabulary = [counted.words[number] for number in counted.most_frequent(min_count)]
    model = _UntrainedModel(vocabulary, tokenizer)
    return CorpusStats(
        lines=int(counted.counts[END]),
        tokens=counted.tokens,
        distinct_words=len(counted.words) - 1,  # the first stands for the end of a line
        min_count=min_count,
        vocabulary=len(vocabulary),
        coverage=[_coverage_of(pairs, model) for pairs in sets],
    )


def _coverage_of(pairs: PairSet, model: WordModel) -> SetCoverage:
    terms = {side.text for pair in pairs.pairs for side in pair.sides}
    missing = model.look_up(terms, lang=pairs.lang or None).missing
    pairs_lacking: Counter[str] = Counter()
    covered = 0
    for pair in pairs.pairs:
        lacking = {word for side in pair.sides for word in missing.get(side.text, ())}
        pairs_lacking.update(sorted(lacking))
        if not lacking:
            covered += 1
    return SetCoverage(
        dataset=pairs.label,
        pairs_total=len(pairs.pairs),
        pairs_covered=covered,
        terms_total=len(terms),
        terms_covered=len(terms) - len(missing),
        missing_words=dict(pairs_lacking.most_common()),
    )
