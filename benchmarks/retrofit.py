"""`retrofit`: word pairs in English, in Spanish and in two other scripts, and the time that it takes."""

import csv
import resource
from pathlib import Path

from harness import DATA, SCRATCH, header, row, run_chosen, srsadapt

from srsadapt import benchmark, evaluate_linking, load_pairs

ENGLISH_SETS = ("umnsrs-sim", "umnsrs-rel", "mayosrs", "ehr-relb")
SPANISH_SETS = ("umnsrs-sim-es", "umnsrs-rel-es", "mayosrs-es")
TERMINOLOGIES = ("--terminology", "open", "--terminology", "medic")


def trained(lang: str) -> Path:
    path = SCRATCH / f"similarity-{lang}.bin"
    if not path.exists():
        corpora = sorted(DATA.glob(f"corpora/{lang}-biomedical-*.xz"))
        srsadapt("train", *corpora, "-o", path, "--preset", "similarity", "--lang", lang)
    return path


def processor_seconds() -> float:
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    return used.ru_utime + used.ru_stime


def retrofitted(name: str, *arguments: object) -> tuple[Path, str]:
    """The model, and the processor time that it took."""
    path, before = SCRATCH / f"retrofitted-{name}.bin", processor_seconds()
    srsadapt("retrofit", *arguments, *TERMINOLOGIES, "-o", path)
    return path, f"{processor_seconds() - before:.0f} s"


def leaving_out(sets: tuple[str, ...]) -> list[str]:
    return [part for name in sets for part in ("--leave-out", name)]


def scores(model: Path, sets: tuple[str | Path, ...], measure: str, lang: str) -> list[str]:
    """On all pairs, each with the share of its terms that the model was taught."""
    cells = []
    for result in benchmark(model, list(sets), lang=lang, oov="subword").results:
        assert result.pairs_scored >= result.pairs_total - 5, result.signature
        taught = "" if result.taught is None else f" ({result.taught:.0%})"
        cells.append(f"{getattr(result, measure):.3f}{taught}")
    return cells


def english() -> None:
    header("Spearman", "Time", *ENGLISH_SETS)
    row("`--preset similarity`", "", *scores(trained("en"), ENGLISH_SETS, "spearman", "en"))
    path, time = retrofitted("en", trained("en"))
    row("Retrofitted", time, *scores(path, ENGLISH_SETS, "spearman", "en"))
    path, time = retrofitted("left-out", trained("en"), *leaving_out(ENGLISH_SETS))
    row("The same, with the sets' concepts left out", time, *scores(path, ENGLISH_SETS, "spearman", "en"))


def spanish() -> None:
    header("Pearson", "Time", *SPANISH_SETS)
    row("The Spanish model", "", *scores(trained("es"), SPANISH_SETS, "pearson", "es"))
    path, time = retrofitted("es", trained("es"), "--lang", "es")
    row("The same, retrofitted", time, *scores(path, SPANISH_SETS, "pearson", "es"))
    runs = {
        "en-es": ("The English model, carried into Spanish", [trained("en")]),
        "en+es": ("The two models, joined", [trained("en"), trained("es")]),
    }
    for name, (label, models) in runs.items():
        path, time = retrofitted(name, *models, "--lang", "es")
        row(label, time, *scores(path, SPANISH_SETS, "pearson", "es"))
        path, time = retrofitted("left-out", *models, "--lang", "es", *leaving_out(SPANISH_SETS + ENGLISH_SETS[:3]))
        row("The same, with the sets' concepts left out", time, *scores(path, SPANISH_SETS, "pearson", "es"))


def translated(name: str, lang: str) -> Path:
    """Those of a set's pairs that the model-labelled key covers, each term in its first acceptable wording."""
    with (DATA / "keys" / f"{lang}-model-labelled.tsv").open(encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t")
        wordings = {entry["term"].lower(): entry["acceptable"].partition(" | ")[0] for entry in rows}
    lines = ["term1\tterm2\tscore\n"]
    for pair in load_pairs(name).pairs:
        first, second = (wordings.get(side.text.lower()) for side in pair.sides)
        if first and second:
            lines.append(f"{first}\t{second}\t{pair.score}\n")
    path = SCRATCH / f"{name}-{lang}.tsv"
    path.write_text("".join(lines), "utf-8")
    return path


def languages() -> None:
    header("Pearson", "Time", *ENGLISH_SETS[:3], "Held-out names linked", "By n-grams")
    for lang in ("zh", "ru"):
        path, time = retrofitted(f"en-{lang}", trained("en"), "--lang", lang, "--hold-out")
        sets = tuple(translated(name, lang) for name in ENGLISH_SETS[:3])
        linked = ["", ""]
        if lang != "ru":  # it has only the dictionary
            model, *_, ngrams = evaluate_linking("synonyms", path, "open", lang=lang).results
            linked = [f"{result.accuracy_at_1:.3f}" for result in (model, ngrams)]
        row(lang, time, *scores(path, sets, "pearson", lang), *linked)


if __name__ == "__main__":
    run_chosen([english, spanish, languages])
