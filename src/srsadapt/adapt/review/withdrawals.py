"""What an empty row means. It is a withdrawal if an earlier version of the same sheet had an answer there.

A person may work in several copies of one export. Each has versions of its own, and withdraws only its own answers.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from srsadapt.adapt.review.precedence import Precedence
from srsadapt.adapt.review.returned import ReadRow
from srsadapt.adapt.store.sheet_log import Filling

_EMPTIED_BY_HAND = 5  # more than these, and than those that stay, and the sheet is rather a fresh copy


class Gaps(NamedTuple):
    """Each is a set of ids."""

    withdrawn: set[str]
    left_standing: set[str]  # empty only because this is another copy of the sheet
    withdrawn_since: set[str]  # answered here, and empty in a later version that was imported first


def filling_of(rows: Iterable[ReadRow]) -> Filling:
    """Rows that were made by hand belong to no export, so they have no versions."""
    return {row.entry.row_key: row.is_answered for row in rows if row.entry.export}


def find_gaps(rows: Sequence[ReadRow], precedence: Precedence, *, is_untouched: bool) -> Gaps:
    """`is_untouched` says that the file is just as it was exported."""
    entries = [row.entry for row in rows if row.entry.export and precedence.is_later(row.entry)]
    filling = filling_of(rows)
    lacking = []
    for entry in entries:
        standing = precedence.standing(entry.id)
        if standing and standing.export == entry.export and not filling[entry.row_key]:
            lacking.append(entry)

    withdrawn: set[str] = set()
    withdrawn_since: set[str] = set()
    if any("answered" in row.cells for row in rows):  # the page knows which terms have had an answer in it
        withdrawn = {row.entry.id for row in rows if row.cells["answered"] and not row.is_answered}
    elif not is_untouched:
        answered_before = _answered_before(filling, precedence.earlier_fillings())
        withdrawn = {entry.id for entry in lacking if entry.row_key in answered_before}
        emptied_since = _emptied_since(filling, precedence.later_fillings())
        withdrawn_since = {entry.id for entry in entries if entry.row_key in emptied_since}
    return Gaps(withdrawn, {entry.id for entry in lacking} - withdrawn, withdrawn_since)


def _answered_before(filling: Filling, earlier_sheets: Sequence[Filling]) -> set[str]:
    """The rows whose latest answer was given in an earlier version of this copy."""
    version, in_this_copy, in_others = filling, set[str](), set[str]()
    for earlier in reversed(earlier_sheets):
        if _is_another_copy(earlier, version):
            in_others |= _answered(earlier)
        else:
            in_this_copy |= _answered(earlier) - in_others
            version = {**version, **earlier}
    return in_this_copy


def _emptied_since(filling: Filling, later_sheets: Sequence[Filling]) -> set[str]:
    """The answered rows that the last version of this copy leaves empty."""
    version = filling
    for later in later_sheets:
        if not _is_another_copy(version, later):
            version = {**version, **later}
    return _answered(filling) - _answered(version)


def _is_another_copy(earlier: Filling, later: Filling) -> bool:
    """Whether the later of two spreadsheets was begun afresh, and not made from the earlier one."""
    on_both = earlier.keys() & later.keys()
    before, after = _answered(earlier) & on_both, _answered(later) & on_both
    emptied, kept, added = before - after, before & after, after - before
    if len(emptied) <= len(kept):
        return False
    return bool(added) or len(emptied) > _EMPTIED_BY_HAND


def _answered(filling: Filling) -> set[str]:
    return {row_key for row_key, is_answered in filling.items() if is_answered}
