"""Where sentences end."""

import re

import sentencex

_INITIAL = re.compile(r"\b[A-Z]\.\s*$")


def split_sentences(text: str, lang: str) -> list[str]:
    sentences: list[str] = []
    for paragraph in text.split("\n"):
        start = len(sentences)
        for sentence in sentencex.segment(lang, paragraph):
            # Some languages' rules cut "E. coli" in two.
            if len(sentences) > start and sentence[:1].islower() and _INITIAL.search(sentences[-1][-8:]):
                sentences[-1] += sentence
            else:
                sentences.append(sentence)
    return sentences
