"""What the public functions return: dataclasses that turn into JSON and into pandas frames."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import fields, is_dataclass
from enum import Enum
from pathlib import PurePath
from typing import TYPE_CHECKING, Any, ClassVar

if TYPE_CHECKING:
    import pandas

# Field metadata for bulky members, such as arrays, that are no part of the JSON form.
NOT_IN_JSON = {"json": False}
_ROWS_SHOWN = 60


def plain(value: Any) -> Any:
    """Turn records into dicts, lists, strings and numbers."""
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, dict):
        return {plain(key): plain(item) for key, item in value.items()}
    if is_dataclass(value):
        return {f.name: plain(getattr(value, f.name)) for f in fields(value) if f.metadata != NOT_IN_JSON}
    if hasattr(value, "__struct_fields__"):  # a msgspec.Struct
        return {name: plain(getattr(value, name)) for name in value.__struct_fields__}
    return str(value) if isinstance(value, PurePath) else value


def numbered_apart(names: Sequence[str]) -> list[str]:
    """The names, with its place after each that is not unique."""
    uses = Counter(names)
    return [f"{name} ({place})" if uses[name] > 1 else name for place, name in enumerate(names, 1)]


class Record:
    """A result whose field `rows_field` holds its main table."""

    rows_field: ClassVar[str]

    def to_dict(self) -> dict[str, Any]:
        """The whole result, as `--json` prints it."""
        return dict(plain(self))

    def to_frame(self) -> "pandas.DataFrame":
        """The main table. A nested field gives a column for each of its parts, such as `own_spearman`."""
        import pandas

        rows: Iterable[Any] = getattr(self, self.rows_field)
        return pandas.json_normalize([plain(row) for row in rows], sep="_")

    def _repr_html_(self) -> str:
        """What a notebook shows."""
        return str(self.to_frame().to_html(max_rows=_ROWS_SHOWN, show_dimensions="truncate", index=False, na_rep=""))
