"""The methods paragraphs of a run of `benchmark`. Each sentence is written only if it is true of that run."""

from srsadapt.bibliography import Passage, cited, listed, references_for
from srsadapt.evaluate.measurements import MeasuredModel, Oov
from srsadapt.evaluate.results import Benchmark
from srsadapt.languages import language
from srsadapt.pairs import Edition, PairSet
from srsadapt.pairs.model import SEVERAL_LANGUAGES
from srsadapt.stats import bootstrap
from srsadapt.text import counted
from srsadapt.vectors import Case
from srsadapt.version import __version__


def methods(benchmark: Benchmark) -> list[Passage]:
    """A paragraph on how each release was made, and one on the evaluation."""
    data = dict.fromkeys(pairs.method for pairs in benchmark.sets if pairs.method.text)
    sentences = [_what_was_run(benchmark), _scoring(benchmark), _pairs_used(benchmark), *_statistics(benchmark)]
    signature = f"The run's signature is {benchmark.overall.signature.replace('|', ' | ')}."
    return [*data, Passage.joined([*sentences, *benchmark.overall.notes, signature])]


def _what_was_run(benchmark: Benchmark) -> Passage:
    models = listed(map(_described_model, benchmark.measurements.models))
    sets = listed(map(_described_set, benchmark.sets))
    return Passage.joined(["We evaluated ", models, f" with srsadapt {__version__} on ", sets, "."], "")


def _described_model(model: MeasuredModel) -> str:
    settings = ", ".join(f"{name} {value}" for name, value in model.settings.items() if value)
    return f"{model.name} ({settings})" if settings else model.name


def _described_set(pairs: PairSet) -> Passage:
    is_translation = pairs.lang not in ("", "en", SEVERAL_LANGUAGES)
    noun = f"{language(pairs.lang).name} pair" if is_translation else "pair"
    size = f"the {counted(len(pairs.pairs), noun)} of"
    if pairs.edition is Edition.DRAFT:
        size += " a draft of"
    return Passage.joined([size, pairs.cited_as if pairs.cited_as.text else pairs.name])


def _scoring(benchmark: Benchmark) -> str:
    capitals = "ignored" if benchmark.measurements.case is Case.FOLD else "kept"
    has_phrases = any(" " in side.text for pairs in benchmark.sets for side in pairs.sides)
    phrases = (
        " With word vectors, a term that is not one key had the mean of its words' vectors." if has_phrases else ""
    )
    return (
        "For each pair we took the cosine of its two terms' vectors, and we report the Spearman and Pearson "
        f"correlations of those cosines with the pairs' scores. Capitals were {capitals}.{phrases}"
    )


def _pairs_used(benchmark: Benchmark) -> str:
    measurements = benchmark.measurements
    cosines = [one for model in measurements.models for one in model.sets]
    sentences = []
    if measurements.oov is Oov.SUBWORD and any(one.with_subwords not in (None, one.known) for one in cosines):
        sentences.append("A model with character n-grams built the words that it lacked from them.")
    if any(None in one.chosen(measurements.oov) for one in cosines):
        sentences.append("A pair was left out if a model had no vector for one of its words.")
        if len(benchmark.models) > 1:
            sentences.append("Models were compared on the pairs that all of them cover.")
    return " ".join(sentences)


def _statistics(benchmark: Benchmark) -> list[Passage | str]:
    sentences: list[Passage | str] = []
    if any(result.spearman_interval for result in benchmark.results):
        sentences += [
            cited(f"The {bootstrap.LEVEL:.0%} intervals are from a Bayesian bootstrap", references_for("bootstrap")),
            f"of {bootstrap.RESAMPLES:,} resamples, over both pairs and terms, since terms recur across pairs.",
        ]
    if benchmark.comparisons:
        sentences += [
            "Differences on a set were tested on paired resamples, with",
            cited("Holm's correction", references_for("holm")),
            "for the number of tests.",
        ]
    if len(benchmark.sets) > 1 and any(standing.spearman is not None for standing in benchmark.overall.standings):
        sentences.append("The figure for all sets is the mean of their correlations, weighted by the pairs scored.")
    return sentences
