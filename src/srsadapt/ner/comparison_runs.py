"""The runs of `ner compare`. Each trains a tagger, tags the test split, and keeps only the predictions."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from srsadapt import files, outputs
from srsadapt.annotated.documents import AnnotatedDocument, Entity
from srsadapt.ner.runs import TaggerRun
from srsadapt.ner.stack import Stack
from srsadapt.ner.tokens import Tokens
from srsadapt.outputs import Output

RUN_FORMAT = 1


class RunOutcome(msgspec.Struct, frozen=True, kw_only=True):
    """A run's file."""

    format: int
    model: str
    seed: int
    dev_f1: list[float]  # after each epoch
    coverage: float | None
    predicted: list[list[tuple[int, int, str]]]  # by test document: each entity's start, end and type

    def entities(self) -> list[list[Entity]]:
        return [[Entity(((start, end),), kind) for start, end, kind in found] for found in self.predicted]


@dataclass(frozen=True)
class ComparisonRun:
    contender: str
    training: TaggerRun
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / f"run-{self.training.key}.json"

    @property
    def checkpoints(self) -> list[Path]:
        return self.training.checkpoints(self.path.with_suffix(".safetensors"))

    def outcome(self) -> RunOutcome | None:
        """None until the run has been made."""
        try:
            stored = json.loads(self.path.read_bytes())
            files.check_format(self.path, stored["format"], RUN_FORMAT)
            return msgspec.convert(stored, RunOutcome)
        except (FileNotFoundError, ValueError, TypeError, KeyError, msgspec.MsgspecError):
            return None


def claim_runs(missing: Iterable[ComparisonRun], force: bool) -> None:
    """Whatever has the name of a run that is still to be made is no run, or a damaged one."""
    from srsadapt.ner.model.checkpoint import is_checkpoint

    paths = []
    for run in missing:
        paths.append(run.path)
        paths += [path for path in run.checkpoints if not is_checkpoint(path)]
    outputs.claim(paths, Output.TAGGER_RUN, force=force)


def make(run: ComparisonRun) -> None:
    """On one thread: runs side by side get more done, and a result is the same however the work is shared out."""
    from srsadapt.ner.model.devices import running_on
    from srsadapt.ner.model.ensemble import train

    training = run.training
    test, seed = training.corpus.test, training.settings.seed
    data = training.training_set(run.folder)
    tagger, history = train(data, training.settings, run.checkpoints, run.path.stem, 1, f"{run.contender}, seed {seed}")
    with running_on(1):
        predicted = tagger.predict(data.test_tokens, data.test_context())
    outcome = RunOutcome(
        format=RUN_FORMAT,
        model=run.contender,
        seed=seed,
        dev_f1=history,
        coverage=_coverage(data.stack, test, data.test_tokens),
        predicted=[[(entity.start, entity.end, entity.type) for entity in found] for found in predicted],
    )
    files.write_atomically(run.path, json.dumps(msgspec.to_builtins(outcome)))
    for path in run.checkpoints:
        path.unlink(missing_ok=True)


def _coverage(stack: Stack, documents: list[AnnotatedDocument], tokenized: list[Tokens]) -> float | None:
    """The share of the entities' words that the embedding has. Numbers and marks do not count."""
    if stack.transformer:
        return 1.0
    words: list[str] = []
    for document, tokens in zip(documents, tokenized, strict=True):
        for first, after, _ in tokens.runs(document.entities):
            words += [word for word in tokens.words[first:after] if stack.rules.is_letters(word)]
    has_vocabulary = any(vectors.words for vectors in stack.vectors)
    return sum(map(stack.knows, words)) / len(words) if words and has_vocabulary else None
