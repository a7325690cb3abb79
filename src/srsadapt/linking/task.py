"""One linking test, ready to run: the names to search, and the mentions with their right concepts."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from srsadapt import files
from srsadapt.errors import InputError
from srsadapt.languages import Language
from srsadapt.linking.gold import GoldConcepts
from srsadapt.linking.mentions import GoldMention
from srsadapt.linking.names import NameTable
from srsadapt.terminology import ListedConcept
from srsadapt.text import match_key

_USED = 1e-4  # settles a tie for the concept that annotators chose more often for that name


@dataclass(frozen=True)
class LinkingTask:
    names: NameTable
    own_names: int  # how many of them the terminologies gave
    training_mentions: int
    texts: list[str]  # of the mentions to score
    answers: list[list[int]]  # each one's right concepts
    is_unseen: list[bool]
    left_out: Counter[str]  # the other mentions, by type

    @property
    def digest(self) -> str:
        """Changes with any name, mention or answer."""
        names = self.names
        return files.digest(names.ids, names.texts, names.concepts.tolist(), self.texts, self.answers, length=8)


def make_task(
    tested: Sequence[GoldMention],
    training: Sequence[GoldMention],
    concepts: Iterable[ListedConcept],
    names_of: Callable[[ListedConcept], list[str]],
    lang: Language | None,
    uses_training: bool,
) -> LinkingTask:
    """A mention whose concept the terminologies lack is left out, as no model could find it."""
    gold = GoldConcepts(identifier for mention in (*tested, *training) for identifier in mention.ids)
    names = NameTable(lang)
    for concept in concepts:
        own = names_of(concept)
        if own:
            gold.note(concept, names.add_concept(concept, own))
    own_names = len(names.texts)
    scored = [mention for mention in tested if gold.of(mention.ids)]
    if not scored:
        example = next((mention.ids[0] for mention in tested if mention.ids), "none")
        raise InputError(
            f"No mention has an id that the terminologies have. The corpus's ids are like {example}, and the "
            f"terminologies' like {', '.join(names.ids[:1])}. Give the terminology that it was annotated with."
        )

    tested_documents = {mention.document for mention in tested} - {""}
    training = [mention for mention in training if mention.document not in tested_documents and gold.of(mention.ids)]
    if uses_training:
        _add_as_names(training, gold, names)
    seen = {match_key(text) for mention in training for text in (mention.text, *mention.part_names)}
    return LinkingTask(
        names,
        own_names,
        training_mentions=len(training) if uses_training else 0,
        texts=[mention.text for mention in scored],
        answers=[gold.of(mention.ids) for mention in scored],
        is_unseen=[match_key(mention.text) not in seen for mention in scored],
        left_out=Counter(mention.type for mention in tested if not gold.of(mention.ids)),
    )


def _add_as_names(training: Sequence[GoldMention], gold: GoldConcepts, names: NameTable) -> None:
    uses: Counter[tuple[str, int]] = Counter()
    spellings: dict[str, str] = {}
    for mention in training:
        whole = [(mention.text, identifier) for identifier in mention.ids]
        for text, identifier in (*whole, *zip(mention.part_names, mention.ids, strict=False)):
            spelling = spellings.setdefault(text.lower(), text)
            for concept in gold.of([identifier])[:1]:
                uses[spelling, concept] += 1
    for (text, concept), count in uses.items():
        names.add_name(text, concept, _USED * (1 + math.log(count)))
