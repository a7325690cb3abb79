"""Makes docs/python-reference.md from the docstrings. After a change to one, run `python tests/api_page.py`."""

import inspect
import re
import textwrap
from pathlib import Path

import srsadapt

PAGE = Path(__file__).resolve().parents[1] / "docs" / "python-reference.md"
INTRODUCTION = """# Python reference

This page is made from the code, by `python tests/api_page.py`. [The Python API](python.md) is the introduction, and
[Settings](settings.md) lists what `**settings` may hold."""
TOPICS = {
    "Adapting a set": ("adapt", "translators"),
    "Evaluating": ("evaluate", "vectors", "pairs", "linking"),
    "Corpora and training": ("corpora", "training"),
    "Drug NER": ("ner",),
}


def public(kind):
    return {name: getattr(srsadapt, name) for name in sorted(srsadapt.__all__) if kind(getattr(srsadapt, name))}


def sections_of(function):
    """The summary under "", and each of Args, Returns and Example under its name."""
    summary, *rest = re.split(r"(?m)^(Args|Returns|Raises|Example):\n", inspect.getdoc(function) or "")
    return {"": summary.strip()} | {
        heading: textwrap.dedent(text).strip() for heading, text in zip(rest[::2], rest[1::2], strict=True)
    }


def arguments_of(function):
    parts = re.split(r"(?m)^(\*{0,2}\w+): ", sections_of(function).get("Args", ""))[1:]
    return {name.lstrip("*"): " ".join(text.split()) for name, text in zip(parts[::2], parts[1::2], strict=True)}


def entry(name, function):
    signature, sections = inspect.signature(function), sections_of(function)
    bare = [parameter.replace(annotation=inspect.Parameter.empty) for parameter in signature.parameters.values()]
    call = re.sub(r"<[\w.]+: ('[^']*')>", r"\1", f"{name}{inspect.Signature(bare)}")
    yield f"### {name}"
    yield f"`{call}`"
    yield sections[""]
    if arguments_of(function):
        yield "\n".join(f"- `{argument}`: {meaning}" for argument, meaning in arguments_of(function).items())
    if "Returns" in sections:
        yield f"**Returns:** {' '.join(sections['Returns'].split())}"
    example = re.sub(r" *# doctest:.*", "", sections.get("Example", ""))
    yield f"```pycon\n{example}\n```"


def topic_of(thing):
    package = thing.__module__.split(".")[1]
    return next((topic for topic, packages in TOPICS.items() if package in packages), "Other functions")


def page():
    parts = [INTRODUCTION]
    for topic in (*TOPICS, "Other functions"):
        parts.append(f"## {topic}")
        for name, function in public(inspect.isfunction).items():
            if topic_of(function) == topic:
                parts += entry(name, function)
    rows = []
    for name, kind in public(inspect.isclass).items():
        summary = (kind.__doc__ or "").partition("\n\n")[0]
        rows.append(f"| `{name}` | {' '.join(summary.split()).replace('|', '&#124;')} |")
    parts += ["## Types", "\n".join(["| Type | What it is |", "|---|---|", *rows])]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page(), "utf-8")
