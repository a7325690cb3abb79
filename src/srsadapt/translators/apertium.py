"""Apertium, the rule-based translator that runs offline."""

import shutil
import subprocess
from collections.abc import Iterator, Sequence

from srsadapt.errors import SourceError
from srsadapt.languages import Language, profile_of
from srsadapt.parallel import batches
from srsadapt.text import clean
from srsadapt.translators.model import Request

_TERMS_PER_RUN = 5_000
_SECONDS_PER_RUN = 300


class Apertium:
    def __init__(self, _argument: str, lang: Language) -> None:
        tags = profile_of(lang).services
        usual = [f"eng-{lang.alpha3}", f"en-{lang.code}"]
        self._directions = [tags.apertium_mode, *usual] if tags.apertium_mode else usual
        self._package = tags.apertium_package or f"apertium-{usual[0]}"

    def translate(self, requests: Sequence[Request]) -> Iterator[tuple[Request, str]]:
        installed = _run("-l").split() if shutil.which("apertium") else []
        direction = next((name for name in self._directions if name in installed), None)
        if not direction:
            raise SourceError(
                f"Apertium's pair {self._directions[0]} is not installed. If Debian has it: "
                f"apt install apertium {self._package}"
            )
        for batch in batches(requests, _TERMS_PER_RUN):
            # A blank line ends a sentence; with less, words move from one term to the next.
            text = "".join(f"{request.text}\n\n" for request in batch)
            answers = _run("-u", direction, text=text).split("\n\n")[:-1]
            if len(answers) != len(batch):
                raise SourceError(f"Apertium gave {len(answers)} answers for {len(batch)} terms")
            yield from zip(batch, map(clean, answers), strict=True)


def _run(*arguments: str, text: str = "") -> str:
    try:
        command = ["apertium", *arguments]
        done = subprocess.run(command, input=text.encode(), capture_output=True, timeout=_SECONDS_PER_RUN, check=True)
    except (OSError, subprocess.SubprocessError) as error:
        raise SourceError(f"Apertium failed ({error})") from None
    return done.stdout.decode(errors="replace")
