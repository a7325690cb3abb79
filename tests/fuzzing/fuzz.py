"""Fuzz one parser under a memory cap: `python tests/fuzzing/fuzz.py vectors 180`. It needs `pip install atheris`.

The first input for each kind of crash is saved in the current folder. Add it to test_hostile_files.py.
"""

import logging
import os
import sys
import tempfile
import traceback
from pathlib import Path

import atheris

sys.path.append(str(Path(__file__).resolve().parents[1]))
os.environ["SRSADAPT_OFFLINE"] = "1"
with atheris.instrument_imports(include=["srsadapt"]):
    from fuzzing.parsers import PARSERS

    from srsadapt import InputError

name, seconds = sys.argv[1:]
home, crashes = Path.cwd(), set()
os.chdir(tempfile.mkdtemp())
logging.disable()
parse, samples = PARSERS[name]()
Path("samples").mkdir()
for number, sample in enumerate(samples):
    Path("samples", str(number)).write_bytes(sample)


def run(data):
    try:
        parse(data)
    except InputError:
        pass
    except Exception as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        kind = f"{type(error).__name__}-{Path(place.filename).stem}-{place.lineno}"
        if kind not in crashes:
            crashes.add(kind)
            (home / f"crash-{name}-{kind}").write_bytes(data)
            print(f"crash-{name}-{kind}: {error}", flush=True)


limits = [f"-max_total_time={seconds}", "-rss_limit_mb=2000", "-timeout=10", f"-artifact_prefix={home}/"]
atheris.Setup([sys.argv[0], "samples", *limits], run)
atheris.Fuzz()
