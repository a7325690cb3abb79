"""One run of `ner compare`: train, tag the test split, and keep only the predictions."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from srsadapt import files
from srsadapt.ner.corpus.loading import AnnotatedCorpus
from srsadapt.ner.documents import Entity
from srsadapt.ner.settings import TaggerSettings
from srsadapt.ner.tokens import tokenize
from srsadapt.ner.training import run_key
from srsadapt.vectors import Model

RUN_FORMAT = 1


class RunOutcome(NamedTuple):
    dev_f1: float
    coverage: float | None
    predicted: list[list[Entity]]


@dataclass(frozen=True)
class Run:
    name: str
    corpus: AnnotatedCorpus
    model: Model | None
    settings: TaggerSettings
    folder: Path

    @property
    def path(self) -> Path:
        return self.folder / f"run-{run_key(self.corpus, self.model, self.settings)}.json"

    def outcome(self) -> RunOutcome | None:
        """None until the run has been made."""
        try:
            stored = json.loads(self.path.read_bytes())
            files.check_format(self.path, stored["format"], RUN_FORMAT)
            predicted = [[Entity(((start, end),), kind) for start, end, kind in found] for found in stored["predicted"]]
            return RunOutcome(max(stored["dev_f1"]), stored["coverage"], predicted)
        except (FileNotFoundError, ValueError, TypeError, KeyError):
            return None


def make(run: Run) -> None:
    """On one thread: runs side by side get more done, and a result is the same however the work is shared out."""
    from srsadapt.ner.model.devices import running_on
    from srsadapt.ner.model.fitting import Fitting

    checkpoint, test = run.path.with_suffix(".safetensors"), run.corpus.test
    tokens = list(map(tokenize, test))
    with running_on(1):
        # A large model's rare words would otherwise be known in training, and unknown in the test.
        fitting = Fitting(*run.corpus.to_learn, run.model, run.settings, {w for each in tokens for w in each.words})
        history = fitting.run(checkpoint, run.path.stem, f"{run.name}, seed {run.settings.seed}, epoch")
        predicted = fitting.tagger.predict(tokens)
    known = [
        fitting.tagger.lexicon.knows(word)
        for document, each in zip(test, tokens, strict=True)
        for first, after, _ in each.runs(document.entities)
        for word in filter(str.isalpha, each.words[first:after])
    ]
    stored = {
        "format": RUN_FORMAT,
        "model": run.name,
        "seed": run.settings.seed,
        "dev_f1": history,
        "coverage": sum(known) / len(known) if known and run.model else None,
        "predicted": [[(entity.start, entity.end, entity.type) for entity in found] for found in predicted],
    }
    files.write_atomically(run.path, json.dumps(stored))
    checkpoint.unlink(missing_ok=True)
