"""A test for a language with no annotated corpus: link a terminology's held-out names to the names that are left."""

import heapq
import zlib
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from pathlib import Path

from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.linking.mentions import GoldMention, LinkingCorpus
from srsadapt.manifests import read_manifest
from srsadapt.terminology import ListedConcept, is_held_out
from srsadapt.terminology.ids import is_cui
from srsadapt.terminology.listed import ENGLISH, UNTAGGED
from srsadapt.text import match_key
from srsadapt.vectors import Model

SYNONYMS = "synonyms"
MOST_MENTIONS = 10_000


def kept_names(concept: ListedConcept) -> list[str]:
    """Its names that are not held out, in whatever language."""
    return [name for name in concept.all_names() if not is_held_out(name)]


def held_out_synonyms(concepts: Iterable[ListedConcept], lang: Language | None) -> LinkingCorpus:
    """The held-out names in a language, as mentions. A name of several concepts is one mention with all their ids."""
    tag = ENGLISH if lang is None or lang.code == ENGLISH else lang.tag
    # Taken in the order of a hash, so that a large terminology gives a fair sample, and always the same one.
    chosen = heapq.nsmallest(MOST_MENTIONS, _held_out(concepts, tag))
    corpus = LinkingCorpus("held-out synonyms")
    for _, same_name in groupby(chosen, key=lambda found: found[:2]):
        mentions = [mention for _, _, mention in same_name]
        ids = dict.fromkeys(identifier for mention in mentions for identifier in mention.ids)
        corpus.add(None, [GoldMention(mentions[0].text, tuple(ids))])
    if not chosen:
        raise InputError(
            f'The terminologies have no name in "{tag}" to hold out. One name in ten is, if its concept has another. '
            "Check --lang, or give a larger terminology."
        )
    return corpus


def _held_out(concepts: Iterable[ListedConcept], tag: str) -> Iterator[tuple[int, str, GoldMention]]:
    for concept in concepts:
        # Untagged names are taken to be in the language only if the concept has no others, as in a plain code list.
        names = concept.names.get(UNTAGGED if list(concept.names) == [UNTAGGED] else tag, ())
        for name in filter(is_held_out, names):
            if kept_names(concept):
                # Its CUIs let the same concept in another of the terminologies count as right too.
                ids = (concept.id, *filter(is_cui, concept.other_ids))
                key = match_key(name)
                yield zlib.crc32(key.encode()), key, GoldMention(name, ids)


def refuse_taught(models: Sequence[Model], mentions: Sequence[GoldMention]) -> None:
    """A model that was taught the answers would be tested on its memory."""
    for model in models:
        manifest = read_manifest(Path(model.spec)) if model.vocabulary and model.spec else {}
        taught = manifest.get("taught", manifest)  # `train --terminology` has no "taught"
        if taught.get("terminologies") and not taught.get("held_out"):
            raise InputError(
                f"{model.name} was taught the names of {', '.join(taught['terminologies'])}, and none was held out, so "
                "this test would be of its memory. Make it again with `srsadapt retrofit --hold-out`, or give an "
                "annotated corpus."
            )
