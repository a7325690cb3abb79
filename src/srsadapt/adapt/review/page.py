"""The review page: one HTML file that works from a mail attachment and asks nothing of the network."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader

from srsadapt.adapt.review.rows import SheetRow
from srsadapt.adapt.review.wordings import QUOTED, wording_rules
from srsadapt.adapt.store.journal import MAX_NAME_BYTES
from srsadapt.languages import Language


def write_page(
    rows: Sequence[SheetRow], bookkeeping: Mapping[str, str], lang: Language, notice: str, path: Path
) -> None:
    sheet = {
        **bookkeeping,
        "lang": lang.tag,
        "language": lang.name,
        "terms": [row._asdict() | {"offer": row.offer._asdict()} for row in rows],
        "rules": [rule._asdict() for rule in wording_rules(lang)],
        "quoted": QUOTED,
        "longest_name": MAX_NAME_BYTES,
    }
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("page.html")
    path.write_bytes(template.render(sheet=sheet, notice=notice).encode())
