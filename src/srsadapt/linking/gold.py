"""From a corpus's ids to a terminology's concepts."""

from collections import defaultdict
from collections.abc import Iterable

from srsadapt.terminology import ListedConcept
from srsadapt.terminology.ids import usual_id


class GoldConcepts:
    """Notes which concepts have each of some ids, as a terminology goes by. `D006261` matches `MESH:D006261`."""

    def __init__(self, ids: Iterable[str]) -> None:
        self._wanted: dict[str, list[tuple[str, str]]] = defaultdict(list)  # each code's ids, with their prefixes
        for identifier in set(ids):
            prefix, code = _parts(identifier)
            self._wanted[code].append((identifier, prefix))
        self._own: dict[str, list[int]] = defaultdict(list)
        self._referred: dict[str, list[int]] = defaultdict(list)

    def note(self, concept: ListedConcept, number: int) -> None:
        for identifier in self._matching(concept.id):
            self._own[identifier].append(number)
        for other in concept.other_ids:
            for identifier in self._matching(other):
                self._referred[identifier].append(number)

    def of(self, ids: Iterable[str]) -> list[int]:
        """The concepts that have one of these ids as their own, and then those that refer to one."""
        ids = list(ids)
        numbers = [number for found in (self._own, self._referred) for each in ids for number in found.get(each, ())]
        return list(dict.fromkeys(numbers))

    def _matching(self, candidate: str) -> list[str]:
        prefix, code = _parts(candidate)
        return [
            identifier
            for identifier, own_prefix in self._wanted.get(code, ())
            if own_prefix == prefix or not (own_prefix and prefix)
        ]


def _parts(identifier: str) -> tuple[str, str]:
    prefix, _, code = usual_id(identifier).upper().rpartition(":")
    return prefix, code
