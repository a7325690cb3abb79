"""Prose that cites works, to be set in Markdown or in LaTeX."""

import re
from collections.abc import Callable, Iterable, Sequence

import msgspec

from srsadapt.bibliography.reference import Reference
from srsadapt.tables.markup import latex_text, markdown_text

_CITATION = re.compile(r"\[@([A-Za-z0-9,-]+)\]")


class Passage(msgspec.Struct, frozen=True):
    """Plain text in which `[@key,key]` cites some of `references`."""

    text: str = ""
    references: tuple[Reference, ...] = ()

    @classmethod
    def joined(cls, parts: Iterable["Passage | str"], separator: str = " ") -> "Passage":
        passages = [cls(part) if isinstance(part, str) else part for part in parts]
        works = {work.key: work for passage in passages for work in passage.references}
        return cls(separator.join(passage.text for passage in passages if passage.text), tuple(works.values()))

    def plain(self) -> str:
        return self._written(_in_brief)

    def markdown(self) -> str:
        return markdown_text(self.plain())

    def latex(self) -> str:
        return self._written(lambda works: rf"\cite{{{','.join(work.key for work in works)}}}", latex_text)

    def _written(self, citation: Callable[[Sequence[Reference]], str], escape: Callable[[str], str] = str) -> str:
        by_key = {work.key: work for work in self.references}
        parts, position = [], 0
        for mark in _CITATION.finditer(self.text):
            keys = mark[1].split(",")
            if by_key.keys() >= set(keys):
                parts += [escape(self.text[position : mark.start()]), citation([by_key[key] for key in keys])]
                position = mark.end()
        return "".join([*parts, escape(self.text[position:])])


def _in_brief(works: Sequence[Reference]) -> str:
    return f"({'; '.join(work.in_brief for work in works)})"


def cited(name: str, references: Sequence[Reference]) -> Passage:
    """A name, and after it the works that it is known by."""
    if not references:
        return Passage(name)
    return Passage(f"{name} [@{','.join(work.key for work in references)}]", tuple(references))


def listed(items: Iterable[Passage | str]) -> Passage:
    """A, B and C."""
    *others, last = items
    return Passage.joined([Passage.joined(others, ", "), last], " and ")
