"""What an empty row means. It is a withdrawal if an earlier version of the same sheet had an answer there."""

from collections.abc import Sequence
from typing import NamedTuple

from srsadapt.adapt.review.precedence import Precedence
from srsadapt.adapt.review.returned import ReadRow

_EMPTIED_BY_HAND = 5  # more than these, and than those that stay, and the sheet is rather a fresh copy


class Gaps(NamedTuple):
    """Each is a set of ids."""

    withdrawn: set[str]
    left_standing: set[str]  # empty only because this is another copy of the sheet
    withdrawn_since: set[str]  # answered here, and empty in a later version that was imported first


def find_gaps(rows: Sequence[ReadRow], precedence: Precedence, *, is_untouched: bool) -> Gaps:
    """`is_untouched` says that the file is just as it was exported."""
    only_imported: set[str] = set()
    only_here: set[str] = set()
    in_both: set[str] = set()
    is_earlier_version = False
    for row in rows:
        subject_id, standing = row.entry.id, precedence.standing(row.entry.id)
        if standing and row.entry.export and standing.export == row.entry.export:
            if row.is_answered:
                in_both.add(subject_id)
            else:
                only_imported.add(subject_id)
            is_earlier_version = is_earlier_version or not precedence.is_later(row.entry)
        elif row.is_answered:
            only_here.add(subject_id)

    if any("answered" in row.cells for row in rows):  # the page knows which terms have had an answer in it
        withdrawn = {row.entry.id for row in rows if row.cells["answered"] and not row.is_answered}
        return Gaps(withdrawn, only_imported - withdrawn, set())
    if is_earlier_version:
        if _is_another_copy(emptied=only_here, kept=in_both, added=only_imported):
            return Gaps(set(), set(), set())
        return Gaps(set(), set(), {subject_id for subject_id in only_here if not precedence.last_word(subject_id)})
    if is_untouched or _is_another_copy(emptied=only_imported, kept=in_both, added=only_here):
        return Gaps(set(), only_imported, set())
    return Gaps(only_imported, set(), set())


def _is_another_copy(*, emptied: set[str], kept: set[str], added: set[str]) -> bool:
    """Whether the later of two spreadsheets was begun afresh, and not made from the earlier one."""
    if len(emptied) <= len(kept):
        return False
    return bool(added) or len(emptied) > _EMPTIED_BY_HAND
