"""JSON lines, or one JSON list: tokens with their tags as Hugging Face has them, or texts with their spans."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from srsadapt.annotated import json_spans
from srsadapt.annotated.documents import AnnotatedDocument, types_in
from srsadapt.annotated.lines import numbered_lines
from srsadapt.annotated.tag_runs import runs
from srsadapt.annotated.tag_spellings import plain_tags
from srsadapt.annotated.token_documents import of_tokens
from srsadapt.errors import InputError

START = re.compile(r'\s*(\[\s*)?\{\s*"')
TAG_NAMES_FILE = re.compile(r"(?i)(^|/)(dataset_infos?\.json|labels?\.(json|txt))$")
_HALF_A_CHARACTER = re.compile(r"[\ud800-\udfff]")
_TOKEN_KEYS = ("tokens", "words")
_TAG_KEYS = ("ner_tags", "ner", "tags", "labels", "label")
Records = list[tuple[int, Any]]  # each with its line, or its place in the list


def read_json(name: str, text: str, tag_names: Sequence[str]) -> list[AnnotatedDocument]:
    """A document for each record. There is none if the file is some other JSON."""
    records = list(_records(name, text))
    for number, record in records:
        if not isinstance(record, dict):
            raise InputError(f"{name}:{number}: a record is a JSON object, in braces.")
    if records and _words(records[0][1]) is not None and not json_spans.has_spans(records[0][1]):
        documents = _tagged_tokens(name, records, tag_names)
    elif any(json_spans.has_spans(record) for _, record in records):
        documents = json_spans.read_spans(name, records)
    else:
        return []
    for document in documents:
        if any(map(_HALF_A_CHARACTER.search, (document.text, *types_in([document])))):
            raise InputError(f"{document.name} has half of a character, such as \\ud83d alone. Export it again.")
    return documents


def read_tag_names(name: str, text: str) -> list[str]:
    """What the tags 0, 1, 2 stand for: a name a line, a JSON list or mapping, or Hugging Face's dataset_info.json."""
    if name.lower().endswith(".txt"):
        return [line.strip() for _, line in numbered_lines(text) if line.strip()]
    stored = _parsed(name, 1, text)
    try:
        if isinstance(stored, list):
            return list(map(str, stored))
        if "dataset_info" in name.lower():
            features = stored.get("features") or next(iter(stored.values()))["features"]
            return list(next(features[key] for key in _TAG_KEYS if key in features)["feature"]["names"])
        by_number = {int(key): tag for key, tag in stored.items() if key.isdecimal()}
        by_number = by_number or {number: tag for tag, number in stored.items()}
        return [str(by_number[number]) for number in range(len(by_number))]
    except (AttributeError, KeyError, StopIteration, TypeError):
        return []  # which is an error only if some tags are numbers


def _records(name: str, text: str) -> Iterator[tuple[int, Any]]:
    lines = [(number, line) for number, line in numbered_lines(text) if line.strip()]
    if lines[0][1].lstrip().startswith("["):
        yield from enumerate(_parsed(name, 1, text), 1)
    elif lines[0][1].rstrip().endswith("}"):
        yield from ((number, _parsed(name, number, line)) for number, line in lines)
    else:
        yield 1, _parsed(name, 1, text)


def _parsed(name: str, first_line: int, text: str) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        line = first_line + error.lineno - 1
        raise InputError(f"{name}:{line}: this is not JSON ({error.msg}). Export the file again.") from None
    except (RecursionError, ValueError):
        raise InputError(f"{name}:{first_line}: this JSON is nested too deeply, or has too long a number.") from None


def _first_list(record: dict[str, Any], keys: Sequence[str]) -> list[Any] | None:
    return next((record[key] for key in keys if isinstance(record.get(key), list)), None)


def _words(record: dict[str, Any]) -> list[str] | None:
    words = _first_list(record, _TOKEN_KEYS)
    return words if words is not None and all(isinstance(word, str) for word in words) else None


def _tagged_tokens(name: str, records: Records, tag_names: Sequence[str]) -> list[AnnotatedDocument]:
    sentences = []
    for number, record in records:
        words, tags = _words(record), _first_list(record, _TAG_KEYS)
        if words is None or tags is None or len(words) != len(tags):
            raise InputError(f'{name}:{number}: a record has its "tokens", and a tag for each under "ner_tags".')
        sentences.append((number, words, [_named(f"{name}:{number}", tag, tag_names) for tag in tags]))
    plain = plain_tags(tag for _, _, tags in sentences for tag in tags)
    documents = []
    for number, words, tags in sentences:
        unknown = [tag for tag in tags if tag not in plain]
        if unknown:
            raise InputError(f'{name}:{number}: "{unknown[0][:40]}" is not a tag such as O or B-drug.')
        if words:
            documents.append(of_tokens(f"{name}#{number}", [(words, runs(plain[tag] for tag in tags))]))
    return documents


def _named(where: str, tag: object, tag_names: Sequence[str]) -> str:
    """Numbers are never guessed at: corpora number their tags in different orders."""
    if not isinstance(tag, int):
        return str(tag)
    if not 0 <= tag < len(tag_names):
        raise InputError(
            f"{where}: nothing says what the tag {tag} stands for. Put the dataset's dataset_info.json beside the "
            "file, or a labels.txt with the tags in order, one a line. Then give their folder."
        )
    return tag_names[tag]
