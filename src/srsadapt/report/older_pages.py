"""Reports that srsadapt 0.2.0 wrote, which have no receipt to be known by."""

from pathlib import Path

from srsadapt import outputs
from srsadapt.outputs import Output

_FOOTER = b"<footer>Made with srsadapt 0.2.0.</footer>"


def adopt_older_page(path: Path, first_heading: str, kind: Output) -> None:
    """Give a receipt to such a report, if its first section's heading starts so, which tells its kind."""
    if not path.is_file():
        return
    page = path.read_bytes()
    _, _, from_first_heading = page.partition(b"<h2>")
    if _FOOTER in page and from_first_heading.startswith(first_heading.encode()):
        outputs.adopt_older([path], kind)
