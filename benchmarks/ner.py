"""The tagger's scores on the public test sets, and its speed against flair's BiLSTM-CRF."""

import json
import random
import time
from collections.abc import Callable
from pathlib import Path

from harness import DATA, SCRATCH, header, row, run_chosen, srsadapt

from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.annotated.loading import AnnotatedCorpus, load_corpus
from srsadapt.ner.model.fitting import Fitting
from srsadapt.ner.runs import TaggerRun
from srsadapt.ner.scoring import SCHEMES
from srsadapt.ner.settings import CharacterLayer, TaggerSettings, TagScheme
from srsadapt.vectors import load_model

FASTTEXT = ("--algorithm", "fasttext", "--dim", 150, "--min-count", 2, "--buckets", 500_000)
VECTORS = {"en": (), "en-open": ("--window", 3, "--terminology", "open"), "es": ("--epochs", 8)}
TESTS = [("ddi-2013", "en"), ("ddi-2013", "en-open"), ("ddi-2011", "en"), ("pharmaconer", "es")]
SIZES = {
    "words, LSTM of 160": TaggerSettings(hidden=160, crf=True, scheme=TagScheme.BIOES),
    "words and characters, LSTM of 160": TaggerSettings(
        hidden=160, crf=True, scheme=TagScheme.BIOES, characters=CharacterLayer.LSTM
    ),
    "words and characters, LSTM of 300": TaggerSettings(
        hidden=300, crf=True, scheme=TagScheme.BIOES, characters=CharacterLayer.LSTM
    ),
}


def vectors(name: str) -> Path:
    lang = name[:2]
    path, corpus = SCRATCH / f"ner-{name}.bin", SCRATCH / f"ner-{lang}.txt"
    if not path.exists():
        srsadapt("corpus", "text", *sorted(DATA.glob(f"corpora/{lang}-biomedical-*.xz")), "-o", corpus)
        srsadapt("train", corpus, "-o", path, *FASTTEXT, *VECTORS[name])
    return path


def quality() -> None:
    header("Test set", "Vectors", "Training", "Development", "Strict", "Exact", "Partial", "Type")
    for corpus, name in TESTS:
        tagger = SCRATCH / f"tagger-{corpus}"
        run = srsadapt("ner", "train", corpus, "--vectors", vectors(name), "-o", tagger, "--threads", 1, "--json")
        test = json.loads(srsadapt("ner", "evaluate", tagger, corpus, "--json").output)
        scores = [max(json.loads(run.output)["dev_f1"]), *(test[scheme]["f1"] for scheme in SCHEMES)]
        row(corpus, name, f"{run.seconds:.0f} s", *(f"{score:.3f}" for score in scores))


def seconds(work: Callable[[], object]) -> float:
    """The second time: by then flair has stored each token's vector."""
    work()
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def untrained(settings: TaggerSettings, train: list[AnnotatedDocument]) -> Fitting:
    corpus = AnnotatedCorpus("sample", train, dev=train[:1], test=[], splits="", is_drawn=False, credit="")
    return TaggerRun.of(corpus, load_model(vectors("es")), settings).fitting()


def ours(settings: TaggerSettings, train: list[AnnotatedDocument], texts: list[str]) -> tuple[float, float]:
    fitting = untrained(settings, train)
    return (
        seconds(lambda: fitting.train_epoch(0, "")),
        seconds(lambda: fitting.tagger.predict(fitting.tagger.rules.tokenize(AnnotatedDocument("", t) for t in texts))),
    )


def flairs(settings: TaggerSettings, train: list[AnnotatedDocument], texts: list[str]) -> tuple[float, float]:
    """The same tokens, vectors, sizes, batch size and optimiser."""
    import flair
    import torch
    from flair import embeddings
    from flair.data import Dictionary, Sentence
    from flair.models import SequenceTagger
    from flair.splitter import SegtokSentenceSplitter
    from flair.training_utils import store_embeddings

    flair.logger.setLevel("ERROR")
    tagger = untrained(settings, train).tagger
    words, path = tagger.vectors.words, SCRATCH / "flair-vectors.bin"
    rows = (
        b"%b %b" % (word.encode(), v.tobytes()) for word, v in zip(words, tagger.vectors.vectors(words), strict=True)
    )
    path.write_bytes(b"%d %d\n%b" % (len(words), tagger.vectors.dim, b"".join(rows)))
    sentences, types, characters = [], Dictionary(add_unk=False), Dictionary()
    for document, tokens in zip(train, tagger.rules.tokenize(train), strict=True):
        for start, end in tokens.sentences:
            sentences.append(Sentence(tokens.words[start:end]))
            for first, after, kind in tokens.runs(document.entities):
                if start <= first and after <= end:
                    sentences[-1][first - start : after - start].add_label("ner", kind)
                    types.add_item(kind)
    types.span_labels = True
    for character in "".join(document.text for document in train):
        characters.add_item(character)
    parts = [embeddings.WordEmbeddings(str(path))]
    if settings.characters != CharacterLayer.NONE:
        parts.append(embeddings.CharacterEmbeddings(characters))
    stack = embeddings.StackedEmbeddings(parts)
    model = SequenceTagger(stack, types, "ner", hidden_size=settings.hidden, reproject_embeddings=False)
    optimizer = torch.optim.Adam(model.parameters())

    def epoch() -> None:
        model.train()
        random.Random(0).shuffle(sentences)
        for start in range(0, len(sentences), settings.batch):
            batch = sentences[start : start + settings.batch]
            optimizer.zero_grad()
            model.forward_loss(batch)[0].backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), 5.0)
            optimizer.step()
            store_embeddings(batch, "cpu")

    def tag() -> None:
        model.eval()
        model.predict([sentence for text in texts for sentence in SegtokSentenceSplitter().split(text)])

    return seconds(epoch), seconds(tag)


def speed() -> None:
    corpus = load_corpus("pharmaconer")
    train, texts = corpus.train[:60], [document.text for document in corpus.dev[:60]]
    header("BiLSTM-CRF", "flair's epoch", "Ours", "Ratio", "flair's tagging", "Ours", "Ratio")
    for name, settings in SIZES.items():
        cells = []
        for peer, own in zip(flairs(settings, train, texts), ours(settings, train, texts), strict=True):
            cells += [f"{peer:.1f} s", f"{own:.2f} s", f"{peer / own:.1f}x"]
        row(name, *cells)


if __name__ == "__main__":
    run_chosen([quality, speed])
