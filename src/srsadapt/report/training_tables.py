"""Tables about corpora and training."""

from typing import TYPE_CHECKING

from srsadapt.report.table import Figure, Table, count, figure

if TYPE_CHECKING:
    from srsadapt.corpora.building import BuiltCorpus
    from srsadapt.training.coverage import CorpusStats
    from srsadapt.training.trials import Tuning

_STEPS = {
    "in": "Read",
    "replaced": "Replaced by a later version",
    "deleted": "Deleted by an update",
    "no_text": "With no text",
    "keyword": "Without a keyword",
    "category": "Outside the categories",
    "incomplete": "With a part that cannot be read",
    "language": "In another language",
    "duplicate": "Duplicates",
    "merged": "Merged into phrases",
    "out": "Written",
}
_MISSING_SHOWN = 6


def corpus_table(corpus: "BuiltCorpus") -> Table:
    tallies = (corpus.documents, corpus.sentences, corpus.tokens)
    rows = []
    for step, label in _STEPS.items():
        counts = [tally.get(step) for tally in tallies]
        if any(counts):
            rows.append([label, *(figure(number, ",") for number in counts)])
    notes = [f"Also wrote {path}." for path in corpus.also_written]
    if corpus.skipped:
        notes.append(f"Files skipped: {len(corpus.skipped)}.")
    return Table(str(corpus.path), ("", "Documents", "Sentences", "Tokens"), rows, "\n".join(notes))


def stats_tables(stats: "CorpusStats") -> list[Table]:
    sizes = [figure(size, ",") for size in (stats.lines, stats.tokens, stats.distinct_words, stats.vocabulary)]
    tables = [Table("Corpus", ("Lines", "Tokens", "Distinct words", f"With {stats.min_count} or more"), [sizes])]
    rows = [
        (
            coverage.dataset,
            Figure(f"{coverage.pairs_covered}/{coverage.pairs_total}"),
            figure(coverage.pairs_covered / max(1, coverage.pairs_total), ".0%"),
            Figure(f"{coverage.terms_covered}/{coverage.terms_total}"),
            ", ".join(list(coverage.missing_words)[:_MISSING_SHOWN]),
        )
        for coverage in stats.coverage
    ]
    if rows:
        header = ("Set", "Pairs", "Share", "Terms", "Most missed")
        tables.append(Table(f"Coverage at a minimum count of {stats.min_count}", header, rows))
    return tables


def tuning_table(tuning: "Tuning") -> Table:
    header = ("Rank", "Dimensions", "Window", "Minimum count", "Score", "Model")
    rows = [
        (
            count(rank),
            count(trial.dim),
            count(trial.window),
            count(trial.min_count),
            figure(trial.score),
            trial.model.name,
        )
        for rank, trial in enumerate(tuning.trials, 1)
    ]
    return Table(f"Ranked by {tuning.criterion}", header, rows)
