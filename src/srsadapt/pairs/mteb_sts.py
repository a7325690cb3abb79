"""Pair sets as STS tasks of MTEB."""

from typing import TYPE_CHECKING, Any, Literal, get_args

from srsadapt import files
from srsadapt.bibliography import Passage, as_bibtex
from srsadapt.bibliography.licences import spdx_of
from srsadapt.errors import InputError, import_extra
from srsadapt.languages import language
from srsadapt.pairs.loading import PairSources
from srsadapt.pairs.model import PairSet
from srsadapt.pairs.releases import choose_sets
from srsadapt.text import lower, slug

if TYPE_CHECKING:
    from mteb.abstasks import AbsTaskSTS


def mteb_tasks(
    datasets: PairSources = (),
    *,
    lang: str | None = None,
    case: Literal["fold", "exact"] = "fold",
    workspace: files.PathLike = ".",
) -> "list[AbsTaskSTS]":
    """Turn pair sets into tasks that `mteb.evaluate` runs. Its main score is the Spearman that `benchmark` gives.

    Args:
        datasets: The sets, as for `benchmark`. By default the language's release, else its draft, else its published
            translation.
        lang: Their language. By default the workspace's only released language, else English.
        case: "fold" gives the model its terms in lower case, as `benchmark` does, and "exact" as they are written.
        workspace: The folder that holds `datasets/`.

    Returns:
        A task for each set.

    Example:
        >>> mteb.evaluate(SentenceTransformer("my-encoder"), srsadapt.mteb_tasks(lang="de"))  # doctest: +SKIP
    """
    if case not in ("fold", "exact"):
        raise InputError(f'The case is "fold" or "exact", not "{case}".')
    import_extra("mteb", "mteb")
    return [_task(pairs, case) for pairs in choose_sets(datasets, lang, workspace)]


def _task(pairs: PairSet, case: str) -> "AbsTaskSTS":
    from mteb.abstasks import AbsTaskSTS

    from datasets import Dataset, DatasetDict

    scores = [pair.score for pair in pairs.pairs]
    if len(set(scores)) < 2:
        raise InputError(f"{pairs.label} has no two pairs that differ in score, so nothing can correlate with it.")
    if not pairs.lang:
        raise InputError(f'MTEB needs the language of {pairs.label}. Give it, as in lang="es".')
    texts = [lower(side.text, pairs.lang) if case == "fold" else side.text for side in pairs.sides]
    columns = {"sentence1": texts[::2], "sentence2": texts[1::2], "score": scores}

    class PairTask(AbsTaskSTS):  # type: ignore[misc]
        metadata = _metadata(pairs, files.digest(columns, length=8))
        min_score, max_score = pairs.scale or (min(scores), max(scores))

        def load_data(self, *_arguments: object, **_options: object) -> None:
            self.dataset = DatasetDict(test=Dataset.from_dict(columns))
            self.data_loaded = True

    return PairTask()


def _metadata(pairs: PairSet, digest: str) -> Any:
    from mteb import TaskMetadata
    from mteb.types._metadata import Licenses

    languages = [language(tag) for tag in pairs.side_langs or [pairs.lang]]
    description = Passage.joined([pairs.cited_as if pairs.cited_as.text else pairs.name, pairs.method], ". ")
    licence = spdx_of(pairs.licence).lower()
    name_has_language = pairs.side_langs or pairs.adapted_from
    name = slug(pairs.label if name_has_language else f"{pairs.label} {pairs.lang}")
    return TaskMetadata(
        # MTEB finds a cached result by the task's name alone, so other data must have another name.
        name=f"{name}-{digest}",
        description=description.plain(),
        dataset={"path": f"srsadapt/{name}", "revision": pairs.version or pairs.digest},
        type="STS",
        category="t2t",
        eval_splits=["test"],
        eval_langs=[f"{lang.alpha3}-{lang.script}" for lang in languages],
        main_score="cosine_spearman",
        domains=["Medical"],
        license=licence if licence in get_args(Licenses) else "not specified",
        bibtex_citation=as_bibtex(description.references) or None,
    )
