"""From one tag a token to entities."""

from collections.abc import Iterable, Iterator

Run = tuple[int, int, str]  # an entity's first token, the token after its last, and its type


def runs(tags: Iterable[str]) -> Iterator[Run]:
    """The entities that tags such as B-drug spell. It is lenient, as conlleval is: an entity may start with I."""
    first, kind, may_go_on = 0, None, False
    for place, tag in enumerate([*tags, "O"]):
        goes_on = may_go_on and tag[0] in "IEL" and tag[2:] == kind
        if not goes_on:
            if kind is not None:
                yield first, place, kind
            first, kind = place, None if tag == "O" else tag[2:]
        may_go_on = tag[0] in "BI"
