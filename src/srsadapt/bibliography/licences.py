"""The licence of data that is made from other data. It follows what the sources state, and is no legal advice."""

import re
from collections.abc import Mapping
from enum import Flag, auto
from typing import NamedTuple


class Condition(Flag):
    NONE = 0
    CREDIT = auto()
    SHARE_ALIKE = auto()
    NON_COMMERCIAL = auto()
    NO_DERIVATIVES = auto()


class Licence(NamedTuple):
    name: str
    spdx: str  # empty for terms that a release cannot take as its own
    conditions: Condition
    proviso: str = ""  # what it asks besides, of whoever passes the data on


_BY, _SA, _NC, _ND = Condition.CREDIT, Condition.SHARE_ALIKE, Condition.NON_COMMERCIAL, Condition.NO_DERIVATIVES
_KEEP_NOTICE = "asks that its licence and copyright notice go with any copy"
# The first that meets every source's conditions is chosen, so the freest come first.
_LICENCES = (
    Licence("CC0 1.0", "CC0-1.0", Condition.NONE),
    Licence("CC BY 4.0", "CC-BY-4.0", _BY),
    Licence("CC BY 3.0", "CC-BY-3.0", _BY),
    Licence("CC BY-SA 3.0", "CC-BY-SA-3.0", _BY | _SA),
    Licence("CC BY-SA 4.0", "CC-BY-SA-4.0", _BY | _SA),
    Licence("CC BY-NC 4.0", "CC-BY-NC-4.0", _BY | _NC),
    Licence("CC BY-NC-SA 4.0", "CC-BY-NC-SA-4.0", _BY | _NC | _SA),
    Licence("CC BY-ND 4.0", "CC-BY-ND-4.0", _BY | _ND),
    Licence("CC BY-NC-ND 4.0", "CC-BY-NC-ND-4.0", _BY | _NC | _ND),
    Licence("MIT", "MIT", _BY, _KEEP_NOTICE),
    Licence("Apache-2.0", "Apache-2.0", _BY, _KEEP_NOTICE),
    Licence("Public domain", "", Condition.NONE),
    Licence("HPO licence", "", _BY, "asks that it be cited, its version shown and its content not altered"),
)
# Share-alike lets an adaptation take a later version of the same licence, and no other.
_LATER_VERSIONS = {"CC-BY-SA-3.0": "CC-BY-SA-4.0"}


class Licensing(NamedTuple):
    licence: str  # empty if none can be claimed
    conflicts: list[str]  # where a source forbids it, in sentences
    doubts: list[str]  # the sources whose terms are not stated, or not understood
    provisos: list[str]
    freest_known: str = ""  # what the sources would allow but for the doubts


def known_licence(text: str) -> Licence | None:
    """By its name or its SPDX identifier, however they are spaced and capitalised."""
    wanted = _letters("CC0 1.0" if _letters(text) == "cc0" else text)
    return next((licence for licence in _LICENCES if _letters(licence.name) == wanted), None)


def spdx_of(text: str) -> str:
    licence = known_licence(text)
    return licence.spdx if licence else ""


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text.lower())


def work_out_licence(stated: Mapping[str, str], claimed: str = "") -> Licensing:
    """The freest licence that the sources allow or, if the makers claim one, what stands against theirs.

    Args:
        stated: By source, its licence as it is stated. Empty if it is not.
        claimed: The licence that the makers chose.
    """
    known: dict[str, Licence] = {}
    doubts = []
    for source, text in stated.items():
        licence = known_licence(text)
        if licence:
            known[source] = licence
        elif text:
            doubts.append(f"{source} has terms of its own, which srsadapt cannot weigh: {text}.")
        else:
            doubts.append(f"The licence of {source} is not stated.")
    provisos = [f"{source} {licence.proviso}." for source, licence in known.items() if licence.proviso]
    if claimed:
        ours = known_licence(claimed)
        if not ours:
            ours = Licence(claimed, "", _BY | _NC)  # unread terms are faulted only where no other licence will do
            doubts.append(f"srsadapt does not know the licence {claimed}, and has not weighed its terms.")
        return Licensing(ours.name, _conflicts(known, ours), doubts, provisos)
    for candidate in _LICENCES:
        if candidate.spdx and not _conflicts(known, candidate):
            return Licensing("" if doubts else candidate.name, [], doubts, provisos, candidate.name if known else "")
    strict = [f"{source} ({licence.name})" for source, licence in known.items() if licence.conditions & ~_BY]
    return Licensing("", [f"No licence meets the conditions of {' and '.join(strict)}."], doubts, provisos)


def _conflicts(sources: Mapping[str, Licence], ours: Licence) -> list[str]:
    found = []
    for source, theirs in sources.items():
        demand = _unmet_demand(theirs, ours)
        if demand:
            found.append(f"{source} is under {theirs.name}, which {demand}, so it does not allow {ours.name}.")
    return found


def _unmet_demand(theirs: Licence, ours: Licence) -> str:
    if _ND in theirs.conditions:
        return "forbids passing on adaptations"
    if _SA in theirs.conditions and ours.spdx not in (theirs.spdx, _LATER_VERSIONS.get(theirs.spdx)):
        return "asks that adaptations have the same licence"
    if _NC in theirs.conditions and _NC not in ours.conditions:
        return "forbids commercial use"
    if _BY in theirs.conditions and _BY not in ours.conditions:
        return "asks for credit"
    return ""
