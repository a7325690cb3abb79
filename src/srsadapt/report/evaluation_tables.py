"""The papers' tables, from the results of the evaluations."""

from collections import defaultdict

from srsadapt.evaluate.neighbourhoods import Coherence, Neighbors
from srsadapt.evaluate.outlier_detection import Outliers
from srsadapt.evaluate.results import Benchmark, Details, PairDetail, Result, Score
from srsadapt.report.table import Figure, Table, count, figure, p_figure, span

_MISSING_SHOWN = 30


def benchmark_tables(benchmark: Benchmark) -> list[Table]:
    results = benchmark.results
    several = len(benchmark.embedded) > 1
    tables = [
        Table(
            "Word pairs" + ", on the pairs that all models cover" * several,
            ("Set", "Model", "Pairs", "Pearson", "95% interval", "p", "Spearman", "95% interval", "p"),
            [(r.label, r.model, Figure(f"{r.pairs_scored}/{r.pairs_total}"), *_correlations(r)) for r in results],
            " ".join(f"{r.label}, {r.model}: {r.note}." for r in results if r.note),
        ),
        _coverage(results),
    ]
    if typed := [result for result in results if result.by_type]:
        rows = [(r.label, r.model, *map(_spearman, (*r.by_type.values(), r))) for r in typed]
        header = ("Set", "Model", *typed[0].by_type, "whole set")
        tables.append(
            Table(
                "Spearman by type of pair (pairs)",
                header,
                rows,
                "drug-X is every pair with a drug in it. With --drugs FILE, no type is unknown.",
            )
        )
    if several:
        rows = [
            (
                c.dataset,
                c.model,
                c.other,
                figure(c.difference, "+.3f"),
                span(c.interval),
                p_figure(c.p_adjusted),
                "yes" if c.significant else "no",
            )
            for c in benchmark.comparisons
            if c.measure == "spearman"
        ]
        header = ("Set", "Higher", "Lower", "Difference", "95% interval", "p (Holm)", "Clear")
        tables.append(Table("Differences in Spearman", header, rows))
        tables.append(Table("Verdict", ("Set", "Verdict"), list(benchmark.verdicts.items())))
    return tables


def _correlations(score: Score) -> tuple[Figure, ...]:
    pearson = (figure(score.pearson), span(score.pearson_interval), p_figure(score.pearson_p))
    return *pearson, figure(score.spearman), span(score.spearman_interval), p_figure(score.spearman_p)


def _spearman(score: Score) -> Figure:
    return Figure(f"{figure(score.spearman)} ({score.pairs_scored})")


def _coverage(results: list[Result]) -> Table:
    def both(score: Score | None) -> Figure:
        return Figure(f"{figure(score.pearson)} / {_spearman(score)}" if score else "–")

    columns = {"All that it covers": [r.own for r in results], "Single words": [r.single_words for r in results]}
    if len({result.model for result in results}) == 1:
        del columns["All that it covers"]
    scores: list[list[Score | None]] = [list(column) for column in columns.values()]
    if has_ngrams := any(result.subword for result in results):
        scores.append([result.subword for result in results])
    return Table(
        "Coverage, and Pearson / Spearman (pairs) on other choices of pairs",
        ("Set", "Model", "Coverage", *columns, *["With n-grams"] * has_ngrams),
        [
            (r.label, r.model, figure(r.coverage, ".0%"), *map(both, row))
            for r, *row in zip(results, *scores, strict=True)
        ],
    )


def detail_tables(result: Result, details: Details, *, every_pair: bool) -> list[Table]:
    def pairs(title: str, rows: list[PairDetail], note: str = "") -> Table:
        cells = [
            (
                count(p.row),
                p.term1,
                p.term2,
                figure(p.score, "g"),
                figure(p.cosine),
                figure(p.rank_gap, "+.0f"),
                ", ".join(p.missing),
            )
            for p in rows
        ]
        return Table(
            f"{title}: {subject}", ("Row", "Term 1", "Term 2", "Score", "Cosine", "Rank gap", "Missing"), cells, note
        )

    subject = f"{result.model} on {result.label}"
    missing = [(word, count(uses)) for word, uses in details.missing_words.items()]
    tables = [pairs("Every pair", details.pairs)] * every_pair
    tables.append(
        pairs("Worst disagreements", details.worst, "The rank gap is the model's percentile less the people's.")
    )
    if missing:
        shown = missing if every_pair else missing[:_MISSING_SHOWN]
        note = f"And {len(missing) - len(shown)} more." * (len(shown) < len(missing))
        tables.append(Table(f"Missing words: {subject}", ("Word", "Pairs"), shown, note))
    return tables


def coherence_table(coherence: Coherence) -> Table:
    sizes = sorted({score.k for score in coherence.results})
    shares: dict[tuple[str, str], dict[int, float]] = defaultdict(dict)
    for score in coherence.results:
        shares[score.model, f"{score.drugs_found}/{score.drugs_listed}"][score.k] = 100 * score.share
    return Table(
        "Coherence: percentage of drugs among a drug's k nearest neighbours",
        ("Model", "Drugs found", *(f"k={k}" for k in sizes)),
        [
            (model, Figure(found), *(figure(by_k.get(k), ".1f") for k in sizes))
            for (model, found), by_k in shares.items()
        ],
        coherence.signature,
    )


def outliers_table(outliers: Outliers) -> Table:
    rows = [
        (
            *(s.model, s.set, Figure(s.size or "all"), count(s.groups), count(s.groups_missing)),
            *(
                figure(s.accuracy, ".2f"),
                figure(s.opp, ".1f"),
                figure(s.in_group_similarity),
                figure(s.outlier_similarity),
            ),
        )
        for s in outliers.results
    ]
    header = ("Model", "Set", "Size", "Groups", "Missing", "Accuracy", "OPP", "In-group cosine", "Outlier cosine")
    return Table(
        "Outlier detection",
        header,
        rows,
        f"Ties and groups with a missing word count as misses. By chance, OPP is 50.\n{outliers.signature}",
    )


def neighbors_table(neighbors: Neighbors) -> Table:
    rows = [(n.word, count(n.rank), n.neighbor, figure(n.cosine)) for n in neighbors.neighbors]
    note = f"Not in the model: {', '.join(neighbors.missing)}." * bool(neighbors.missing)
    return Table("Nearest neighbours", ("Word", "Rank", "Neighbour", "Cosine"), rows, note)
