"""Rerun every benchmark, and print the tables of docs/figures.md. It takes some hours on two cores.

Name scripts to run only those: `all.py ner corpora`.
"""

import subprocess
import sys
from pathlib import Path

SCRIPTS = ("languages", "curation", "evaluation", "corpora", "training", "retrofit", "ner", "linking", "commands")

if __name__ == "__main__":
    failed = []
    for name in sys.argv[1:] or SCRIPTS:
        print(f"\n## {name}", flush=True)
        if subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=False).returncode:
            failed.append(name)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
