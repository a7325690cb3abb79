from itertools import product

import numpy as np
import pytest
from annotated import document, joined
from gensim.models import FastText
from gensim.models.fasttext import save_facebook_model
from support import extra, write_vec

from srsadapt import InputError
from srsadapt.ner import word_vectors
from srsadapt.ner.tags import TagSet
from srsadapt.ner.text_rules import TextRules
from srsadapt.vectors import load_model, unit

torch = extra("torch")
from srsadapt.ner.model import crf  # noqa: E402
from srsadapt.ner.model.network import BiLSTM  # noqa: E402

RULES = TextRules.for_vectors(None)


@pytest.mark.parametrize("spread", [1, 15])
def test_the_crf_against_all_paths(spread):
    torch.manual_seed(spread)
    lengths, tag_set = np.array([4, 3, 3, 1]), TagSet(["a"], "BIOES")
    emissions, links = (torch.randn(*shape, dtype=torch.float64).requires_grad_() for shape in ((4, 4, 5), (5, 5)))
    steps = links + torch.tensor(np.where(tag_set.allowed(), 0, -1e4))
    gold = np.array([[1, 2, 3, 4], [0, 4, 0, 0], [1, 3, 0, 0], [4, 0, 0, 0]]).T

    def score(sentence, path):
        return spread * emissions[range(len(path)), sentence, path].sum() + steps[[0, *path], [*path, 0]].sum()

    expected, best = 0, np.zeros_like(gold)
    for sentence, length in enumerate(lengths):
        paths = list(map(list, product(range(5), repeat=length)))
        scores = torch.stack([score(sentence, path) for path in paths])
        expected = expected + scores.logsumexp(0) - score(sentence, gold[:length, sentence].tolist())
        best[:length, sentence] = paths[scores.argmax()]
    loss = crf.negative_log_likelihood(spread * emissions, steps, gold, lengths)
    assert loss.item() == pytest.approx(expected.item())
    ours, theirs = (torch.autograd.grad(2 * value, (emissions, links), retain_graph=True) for value in (loss, expected))
    torch.testing.assert_close(ours, theirs)
    assert (crf.viterbi(spread * emissions.detach().numpy(), steps.detach().numpy(), lengths) == best).all()


def test_padding_plays_no_part_in_the_lstm():
    ours, theirs = BiLSTM(3, 4), torch.nn.LSTM(3, 4, bidirectional=True)
    theirs.load_state_dict(
        ours.onward.state_dict() | {f"{k}_reverse": v for k, v in ours.backward.state_dict().items()}
    )
    inputs, lengths = torch.randn(6, 3, 3), np.array([6, 1, 4])
    states = ours(inputs, lengths)
    for sentence, length in enumerate(lengths):
        torch.testing.assert_close(states[:length, sentence], theirs(inputs[:length, sentence])[0])


def test_the_taggers_copy_builds_unseen_words_as_fasttext_does():
    text = [joined(document(n))[0].lower().split() for n in range(50)]
    model = FastText(text, vector_size=8, min_count=1, bucket=50, workers=1)
    save_facebook_model(model, "model.bin")
    words = ["avoid", "alzolín", "newcin"]
    for spec in (model, "model.bin"):
        found = word_vectors.copy_vectors(load_model(spec), ["avoid"], RULES)
        scale = np.linalg.norm(model.wv["avoid"]) / np.linalg.norm(found.rows[found.words.index("avoid")])
        assert unit(found.vectors(words)) == pytest.approx(unit(model.wv[words] - scale * found.centre), abs=0.02)


def test_the_taggers_copy_keeps_the_commonest_spelling_and_what_the_corpus_needs(monkeypatch):
    rows = {"Iron": [1e9, 0], "iron": [0, 1], "new_york": [1, 1], "zinc": [0, -1e9]}
    found = word_vectors.copy_vectors(load_model(write_vec("a.vec", rows)), ["IRON"], RULES)
    assert found.words == ["iron", "zinc"] and found.rows.tolist() == [[1, 0], [0, -1]]
    assert found.vectors(["IRON"]).any() and not found.vectors(["tin"]).any()
    monkeypatch.setattr(word_vectors, "MOST_WORDS", 0)
    assert word_vectors.copy_vectors(load_model("a.vec"), ["Zinc"], RULES).words == ["zinc"]
    with pytest.raises(InputError, match="knows no word"):
        word_vectors.copy_vectors(load_model("a.vec"), ["hierro"], RULES)
