"""Tables about taggers."""

from srsadapt.ner.results import Scores, Spread, TaggerComparison, TaggerEvaluation, TaggerTraining
from srsadapt.ner.scoring import SCHEMES, EntityScore
from srsadapt.report.table import Figure, Table, count, figure, p_figure, span


def splits_table(training: TaggerTraining) -> Table:
    types = list(dict.fromkeys(kind for size in training.splits for kind in size.entities))
    rows = [
        (size.split, count(size.documents), *(count(size.entities.get(kind, 0)) for kind in types))
        for size in training.splits
    ]
    return Table(training.corpus, ("Split", "Documents", *types), rows)


def evaluation_tables(result: TaggerEvaluation) -> list[Table]:
    def cells(score: EntityScore) -> tuple[Figure, ...]:
        return figure(score.precision), figure(score.recall), figure(score.f1)

    def of_type(kind: str, scores: Scores) -> tuple[str, ...]:
        return kind, count(scores.gold), count(scores.predicted), *cells(scores.strict), figure(scores.type.f1)

    return [
        Table(
            f"{result.corpus}, {result.split}: {result.gold:,} entities in {result.documents:,} documents",
            ("Scheme", "Precision", "Recall", "F1"),
            [(scheme, *cells(getattr(result, scheme))) for scheme in SCHEMES],
            f"Token accuracy: {result.token_accuracy:.4f}",
        ),
        Table(
            "By entity type",
            ("Type", "Gold", "Predicted", "Precision", "Recall", "Strict F1", "F1 of any overlap"),
            [of_type(*item) for item in result.by_type.items()],
            result.signature,
        ),
    ]


def _spread(spread: Spread, style: str = ".3f") -> Figure:
    return Figure(figure(spread.mean, style) + ("" if spread.sd is None else f" ± {spread.sd:{style}}"))


def comparison_tables(comparison: TaggerComparison) -> list[Table]:
    results = comparison.results
    main = Table(
        f"NER on {comparison.corpus}: F1 on the test split, mean ± standard deviation of {len(results[0].runs)} seeds",
        ("Model", *map(str.capitalize, SCHEMES), "Development", "Token accuracy", "Coverage"),
        [
            (
                r.model,
                *(_spread(getattr(r, name)) for name in (*SCHEMES, "dev")),
                figure(r.token_accuracy.mean, ".4f"),
                figure(r.coverage, ".0%"),
            )
            for r in results
        ],
        f"Coverage is of the test entities' words. {comparison.signature}",
    )
    by_type = Table(
        "Strict F1 by entity type",
        ("Model", *results[0].by_type),
        [(r.model, *map(_spread, r.by_type.values())) for r in results],
    )
    rows = [
        (
            *(d.model, d.other, figure(d.difference, "+.3f"), span(d.interval, ".3f"), p_figure(d.p_adjusted)),
            "yes" if d.significant else "no",
        )
        for d in comparison.comparisons
    ]
    header = ("Higher", "Lower", "Difference", "95% interval", "p (Holm)", "Clear")
    differences = Table("Differences in strict F1", header, rows, f"Verdict: {comparison.verdict}.")
    return [main, *[by_type] * (len(by_type.header) > 2), *[differences] * bool(rows)]
