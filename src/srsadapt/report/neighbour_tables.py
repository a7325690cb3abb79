"""The tables of `neighbors`, `coherence` and `outliers`."""

from collections import defaultdict

from srsadapt.evaluate.neighbourhoods import Coherence, CoherenceScore, Neighbors
from srsadapt.evaluate.outlier_detection import Outliers
from srsadapt.report.benchmark_tables import model_label
from srsadapt.report.table import Figure, Table, count, figure, span, with_span

_MISSING_NAMED = 30


def neighbors_table(neighbors: Neighbors) -> Table:
    rows = [(n.word, count(n.rank), n.neighbor, figure(n.cosine)) for n in neighbors.neighbors]
    note = ""
    if neighbors.missing:
        more = len(neighbors.missing) - _MISSING_NAMED
        ending = f", and {more:,} more." if more > 0 else "."
        note = f"Not in the model: {', '.join(neighbors.missing[:_MISSING_NAMED])}{ending}"
    return Table("Nearest neighbours", ("Word", "Rank", "Neighbour", "Cosine"), rows, note)


def coherence_table(coherence: Coherence) -> Table:
    sizes = sorted({score.k for score in coherence.results})
    by_model: dict[str, list[CoherenceScore]] = defaultdict(list)
    for score in coherence.results:
        by_model[score.model].append(score)
    rows = []
    for model, scores in by_model.items():
        percentages = {score.k: 100 * score.share for score in scores}
        found = Figure(f"{scores[0].drugs_found}/{scores[0].drugs_listed}")
        rows.append((model, found, *(figure(percentages.get(k), ".1f") for k in sizes)))
    header = ("Model", "Drugs found", *(f"k={k}" for k in sizes))
    return Table(
        "Coherence: percentage of drugs among a drug's k nearest neighbours", header, rows, coherence.signature
    )


def outliers_table(outliers: Outliers) -> Table:
    """With a row for each size of group, as the paper gives it."""
    rows = [
        (
            model_label(score),
            score.set,
            Figure(score.size or "all"),
            count(score.groups),
            count(score.groups_missing),
            count(score.drugs),
            count(score.outliers),
            figure(score.accuracy, ".2f"),
            span(score.accuracy_interval),
            figure(score.opp, ".1f"),
            span(score.opp_interval, ".1f"),
            figure(score.in_group_similarity),
            figure(score.outlier_similarity),
        )
        for score in outliers.results
    ]
    header = ["Model", "Set", "Size", "Groups", "Missing", "Drugs", "Outliers", "Accuracy", "95% interval"]
    header += ["OPP", "95% interval", "In-group cosine", "Outlier cosine"]
    note = (
        "D-Rand's outliers are random words, and D-Manu's come from a list. OPP is the percentage of a group's drugs "
        f"that fit it better than its outlier: 50 by chance. A tie or a missing word is a miss.\n{outliers.signature}"
    )
    return Table("Outlier detection", header, rows, note)


def outliers_summary(outliers: Outliers) -> Table:
    """All sizes of group together."""
    rows = [
        (
            score.set,
            model_label(score),
            count(score.groups),
            count(score.drugs),
            count(score.outliers),
            with_span(score.accuracy, score.accuracy_interval),
            with_span(score.opp, score.opp_interval, ".1f"),
        )
        for score in sorted(outliers.results, key=lambda score: score.set, reverse=True)
        if score.size is None
    ]
    header = ("Set", "Model", "Groups", "Drugs", "Outliers", "Accuracy", "OPP")
    return Table("Outlier detection, with 95% intervals", header, rows, outliers.signature)
