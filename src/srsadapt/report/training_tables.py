"""Tables about corpora and training."""

from typing import TYPE_CHECKING

from srsadapt.report.table import Figure, Table, count, figure

if TYPE_CHECKING:
    from srsadapt.corpora.building import Corpus
    from srsadapt.training.coverage import CorpusStats
    from srsadapt.training.trials import Tuning

_STEPS = {
    "in": "Read",
    "replaced": "Replaced by a later version",
    "deleted": "Deleted by an update",
    "no_text": "With no text",
    "keyword": "Without a keyword",
    "category": "Outside the categories",
    "language": "In another language",
    "duplicate": "Duplicates",
    "merged": "Merged into phrases",
    "out": "Written",
}
_MISSING_SHOWN = 6


def corpus_table(corpus: "Corpus") -> Table:
    tallies = (corpus.documents, corpus.sentences, corpus.tokens)
    rows = [
        (label, *(figure(t.get(step), ",") for t in tallies))
        for step, label in _STEPS.items()
        if any(t.get(step) for t in tallies)
    ]
    notes = [f"Also wrote {path}." for path in corpus.also_written] + [f"Files skipped: {len(corpus.skipped)}."] * bool(
        corpus.skipped
    )
    return Table(str(corpus.path), ("", "Documents", "Sentences", "Tokens"), rows, "\n".join(notes))


def stats_tables(stats: "CorpusStats") -> list[Table]:
    sizes = [figure(size, ",") for size in (stats.lines, stats.tokens, stats.distinct_words, stats.vocabulary)]
    rows = [
        (
            *(
                c.dataset,
                Figure(f"{c.pairs_covered}/{c.pairs_total}"),
                figure(c.pairs_covered / max(1, c.pairs_total), ".0%"),
            ),
            *(Figure(f"{c.terms_covered}/{c.terms_total}"), ", ".join(list(c.missing_words)[:_MISSING_SHOWN])),
        )
        for c in stats.coverage
    ]
    coverage = Table(
        f"Coverage at a minimum count of {stats.min_count}", ("Set", "Pairs", "Share", "Terms", "Most missed"), rows
    )
    return [
        Table("Corpus", ("Lines", "Tokens", "Distinct words", f"With {stats.min_count} or more"), [sizes]),
        *[coverage] * bool(rows),
    ]


def tuning_table(tuning: "Tuning") -> Table:
    rows = [
        (*map(count, (rank, t.dim, t.window, t.min_count)), figure(t.score), t.model.name)
        for rank, t in enumerate(tuning.trials, 1)
    ]
    return Table(
        f"Ranked by {tuning.criterion}", ("Rank", "Dimensions", "Window", "Minimum count", "Score", "Model"), rows
    )
