"""`hf:NAME`, and a `SentenceTransformer` that is already loaded."""

import json
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from srsadapt import files, progress
from srsadapt.errors import InputError, SourceError, import_extra
from srsadapt.progress import log
from srsadapt.vectors.digests import array_digest
from srsadapt.vectors.encoder import Encoder
from srsadapt.vectors.model import Context
from srsadapt.vectors.specs import ParsedSpec

POOLINGS = ("mean", "cls", "max", "lasttoken", "weightedmean")
# Both terms of a pair play the same part, so the prompt for similarity suits them, and else the one for queries.
_PROMPTS_FOR_PAIRS = ("sts", "STS", "similarity", "query")


def is_sentence_transformer(candidate: object) -> bool:
    return any(base.__name__ == "SentenceTransformer" for base in type(candidate).__mro__)


class TransformerEncoder(Encoder):
    """It is loaded when it is first needed."""

    def __init__(self, spec: ParsedSpec, loaded: Any = None) -> None:
        spec.allow_only(["pooling", "prompt", "prefix", "revision"] if loaded is None else ["prompt", "prefix"])
        if spec.options.get("pooling", "mean") not in POOLINGS:
            raise InputError(f'The pooling is one of {", ".join(POOLINGS)}, not "{spec.options["pooling"]}".')
        if "prompt" in spec.options and "prefix" in spec.options:
            raise InputError("Give a prompt, which is the name of one that the model declares, or a prefix: not both.")
        if spec.folder and "revision" in spec.options:
            raise InputError(f"{spec.source} is a folder, and only a model on the hub has a revision.")
        self.name = str(spec)
        self._spec = replace(spec, source=str(spec.folder or spec.source))
        self._options = spec.options
        self._loaded = [] if loaded is None else [loaded]  # a list, so that a renamed copy shares what is loaded
        if loaded is None:
            self.spec = str(self._spec)
            inside = sorted(filter(Path.is_file, spec.folder.rglob("*"))) if spec.folder else []
            self.identity = files.digest(self.name, *map(files.fingerprint, inside))

    def encode_batch(self, texts: list[str]) -> Any:
        return self._model.encode(texts, prompt=self._prefix, show_progress_bar=False)

    def context(self) -> Context | None:
        return self if self._transformer is not None else None

    def embed_words(self, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """A word's vector is the mean of its pieces' in the last layer. Words past the model's limit get zeros."""
        torch = import_extra("torch", "hf")
        self._model.eval()
        results = []
        for words in sentences:
            pieces = self._model.tokenizer(
                list(words),
                is_split_into_words=True,
                truncation=True,
                max_length=self._model.max_seq_length,
                return_tensors="pt",
            )
            with torch.inference_mode():
                states = self._transformer(**pieces.to(self._model.device)).last_hidden_state[0].float().cpu().numpy()
            word_of_piece = np.array([-1 if word is None else word for word in pieces.word_ids()])
            is_piece_of = word_of_piece == np.arange(len(words))[:, None]
            results.append(is_piece_of @ states / np.maximum(is_piece_of.sum(axis=1, keepdims=True), 1))
        return results

    @cached_property
    def digest(self) -> str:
        weights = self._model.state_dict().values()
        return array_digest(tensor.detach().float().cpu().numpy() for tensor in weights)

    @cached_property
    def settings(self) -> dict[str, str]:
        pooling = _pooling_module(self._model)
        return {
            "pooling": _mode_of(pooling) if pooling else "",
            "prefix": self._prefix,
            "revision": self._commit() or self._options.get("revision", ""),
        }

    @property
    def _transformer(self) -> Any:
        return getattr(self._model[0], "auto_model", None)

    @cached_property
    def _prefix(self) -> str:
        """The text that goes before each term."""
        if "prefix" in self._options:
            return self._options["prefix"]
        declared: dict[str, str] = {name: text for name, text in self._model.prompts.items() if text}
        asked = self._options.get("prompt")
        if asked == "none":
            return ""
        if asked == "default":
            return declared.get(self._model.default_prompt_name, "")
        if asked is not None:
            if asked not in declared:
                names = ", ".join([*declared, "none"])
                raise InputError(f'{self.name} declares no prompt "{asked}". Give one of: {names}; or a prefix.')
            return declared[asked]
        for name in (self._model.default_prompt_name, *_PROMPTS_FOR_PAIRS):
            if name in declared:
                text = json.dumps(declared[name], ensure_ascii=False)
                log.info(
                    "%s: each term follows the model's prompt %s. To leave it out, add ,prompt=none", self.name, text
                )
                return declared[name]
        return ""

    @property
    def _model(self) -> Any:
        if not self._loaded:
            with progress.task(f"Loading {self.name}"):
                self._loaded.append(self._load())
        return self._loaded[0]

    def _load(self) -> Any:
        from srsadapt import net

        library = import_extra("sentence_transformers", "hf")
        source, revision = self._spec.source, self._options.get("revision")
        try:
            model = library.SentenceTransformer(source, revision=revision, local_files_only=net.offline())
        except (OSError, ValueError) as error:
            cause = str(error).partition("\n")[0]
            raise SourceError(f"{source} could not be loaded ({cause}). Check the name, or give hf:FOLDER.") from None
        pooling = _pooling_module(model)
        if "pooling" in self._options:
            if pooling is None:
                raise InputError(f"{source} has no pooling to choose. Leave that option out.")
            chosen = type(pooling)(pooling.get_config_dict()[pooling.config_keys[0]], self._options["pooling"])
            chosen.include_prompt = pooling.include_prompt
            model[list(model).index(pooling)] = chosen
        elif pooling and not self._stored_file("modules.json"):
            log.warning(
                "%s does not say how to pool its tokens, so %s pooling is used. If it was trained for another, "
                "as SapBERT was, add ,pooling=cls to its name.",
                self.name,
                _mode_of(pooling),
            )
        return model

    def _stored_file(self, name: str) -> Path | None:
        """One of the model's files, in its folder or in the hub's cache."""
        if self._spec.folder:
            return self._spec.folder / name if (self._spec.folder / name).is_file() else None
        hub, source = import_extra("huggingface_hub", "hf"), self._spec.source
        # sentence-transformers takes a name with no owner for one of its own.
        for repository in (source, f"sentence-transformers/{source}"):
            found = hub.try_to_load_from_cache(repository, name, revision=self._options.get("revision"))
            if isinstance(found, str):
                return Path(found)
        return None

    def _commit(self) -> str:
        """The hub's cache keeps a model's files in a folder that is named for their commit."""
        config = self._stored_file("config.json") if self.spec else None
        return config.parent.name if config and config.parent.parent.name == "snapshots" else ""


def _pooling_module(model: Any) -> Any:
    return next((module for module in model if type(module).__name__ == "Pooling"), None)


def _mode_of(pooling: Any) -> str:
    # sentence-transformers 5 has only the method, and 6 only the attribute.
    mode = getattr(pooling, "pooling_mode", None) or pooling.get_pooling_mode_str()
    return mode if isinstance(mode, str) else "+".join(mode)
