"""A model as users write it: a path or SCHEME:SOURCE, with options after commas."""

import os
import re
from collections.abc import Collection
from dataclasses import dataclass, field
from pathlib import Path

from srsadapt.errors import InputError

_SCHEMES = ("hf", "api")
_BEFORE_OPTION = re.compile(r",(?=[a-z_]+=)")
_LAST_OPTION = re.compile(r"(?P<source>.+),(?P<name>[a-z_]+)=(?P<value>[\w-]+)")


@dataclass(frozen=True)
class ParsedSpec:
    scheme: str  # empty for a path
    source: str
    options: dict[str, str] = field(default_factory=dict)

    @classmethod
    def parse(cls, text: str) -> "ParsedSpec":
        """Read `m.kv,trust=yes`, `hf:NAME,pooling=cls` or `api:MODEL@URL,prefix=query: `. A prefix takes the rest."""
        scheme, colon, rest = text.partition(":")
        if not colon or scheme not in _SCHEMES:
            return cls._parse_path(text)
        rest, has_prefix, prefix = rest.partition(",prefix=")
        source, *assignments = _BEFORE_OPTION.split(rest)
        options = dict(assignment.split("=", 1) for assignment in assignments)
        if has_prefix:
            options["prefix"] = prefix
        return cls(scheme, source, options)

    @classmethod
    def _parse_path(cls, text: str) -> "ParsedSpec":
        """A file's own name may hold what looks like an option, as in sg,dim=300.vec."""
        source, options = text, {}
        while not os.path.exists(os.path.expanduser(source)):  # noqa: PTH110, PTH111 (these two never raise)
            last = _LAST_OPTION.fullmatch(source)
            if not last:
                break
            source, options[last["name"]] = last["source"], last["value"]
        return cls("", source, options)

    def __str__(self) -> str:
        names = sorted(self.options, key=lambda name: (name == "prefix", name))
        options = "".join(f",{name}={self.options[name]}" for name in names)
        return f"{self.scheme}:{self.source}{options}" if self.scheme else self.source + options

    @property
    def folder(self) -> Path | None:
        """The source, if it is a folder on this machine."""
        path = Path(self.source).expanduser().absolute()
        return path if self.source and path.is_dir() else None

    def allow_only(self, names: Collection[str]) -> None:
        for name in self.options:
            if name not in names:
                takes = ", ".join(names) or "none"
                raise InputError(f'This kind of model has no option "{name}". It takes: {takes}.')
