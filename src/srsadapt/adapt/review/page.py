"""The review page: one HTML file that works from a mail attachment and asks nothing of the network."""

from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader

from srsadapt.adapt.review.rows import SheetRow
from srsadapt.adapt.store.exports import Stamp
from srsadapt.languages import Language


def write_page(rows: Sequence[SheetRow], stamp: Stamp, lang: Language, path: Path) -> None:
    terms = [{**row._asdict(), "offer": row.offer._asdict()} for row in rows]
    template = Environment(loader=PackageLoader(__package__), autoescape=True).get_template("page.html")
    page = template.render(language=lang.name, sheet={"stamp": str(stamp), "lang": lang.tag, "terms": terms})
    path.write_bytes(page.encode())
