"""What `retrofit` writes, and what other tools and commands make of it."""

import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors
from invented_terms import CYRILLIC, WORDS, cosines, invented, retrofit, write_codes, write_english
from support import cli, commands_of, extra, write

import srsadapt
from srsadapt import InputError
from srsadapt.terminology import is_held_out

NAMES, OTHERS, RUSSIAN = WORDS[:100], WORDS[100:200], invented(100, CYRILLIC)


@pytest.fixture(autouse=True)
def inputs():
    write_english()
    write_codes(("en", NAMES), ("en", OTHERS), ("ru", RUSSIAN))
    pairs = zip(NAMES[:20], WORDS[200:220], strict=True)
    write("pairs.csv", "term1,term2,score\n" + "".join(f"{a.title()},{b},{n}\n" for n, (a, b) in enumerate(pairs)))


def test_gensim_and_fasttext_get_the_same_vectors():
    for name in ("out.bin", "out.vec"):
        retrofit("en.vec", "codes.tsv", name, lang="ru")
    text, by_gensim = KeyedVectors.load_word2vec_format("out.vec"), load_facebook_vectors("out.bin")
    assert by_gensim.index_to_key == text.index_to_key and by_gensim.vectors == pytest.approx(text.vectors, abs=1e-5)
    by_fasttext = extra("fasttext").load_model("out.bin")
    words = [NAMES[0], RUSSIAN[0], RUSSIAN[0] + "ами"]
    for word, ours in zip(words, srsadapt.load_model("out.bin").embed(words), strict=True):
        assert ours.any()
        assert by_fasttext[word] == pytest.approx(ours, abs=1e-5) and by_gensim[word] == pytest.approx(ours, abs=1e-5)


def test_a_seed_gives_the_same_bytes():
    made = [retrofit("en.vec", "codes.tsv", lang="ru", seed=seed).path.read_bytes() for seed in (1, 1, 2)]
    assert made[0] == made[1] != made[2]


def test_an_export_gives_the_same_vectors():
    extra("model2vec")
    awkward = ["2,4-D", "CD4+", "ΟΔΟΣ", "İshal", "हिंदी", "Sjögren"]
    write_codes(("en", NAMES), ("en", awkward), ("ru", RUSSIAN))
    retrofit("en.vec", "codes.tsv", lang="ru", export="folder")
    texts = [*awkward, RUSSIAN[0].upper(), f"{NAMES[0]}, ({RUSSIAN[1]})."]
    ours = srsadapt.load_model("out.bin").embed(texts)
    assert ours.any(axis=1).all()
    assert extra("model2vec").StaticModel.from_pretrained("folder").encode(texts) == pytest.approx(ours, abs=1e-5)
    assert srsadapt.benchmark("folder", "pairs.csv").results[0].taught == 0.5
    by_transformers = extra("sentence_transformers").SentenceTransformer("folder", device="cpu").encode(texts)
    assert by_transformers == pytest.approx(ours, abs=1e-5)


def test_an_export_that_would_cut_text_otherwise_is_refused():
    extra("model2vec")
    write_codes(("en", NAMES[:2]), ("zh", ["高血压", "头痛"]))
    with pytest.raises(InputError, match="no spaces between words"):
        retrofit("en.vec", "codes.tsv", lang="zh", export="folder")


def test_benchmark_says_what_share_was_taught():
    retrofit("en.vec", "codes.tsv")
    assert [result.taught for result in srsadapt.benchmark(["out.bin", "en.vec"], "pairs.csv").results] == [0.5, None]
    assert "50%" in cli("benchmark", "out.bin", "--dataset", "pairs.csv").stdout
    write("saved.json", cli("benchmark", "out.bin", "--dataset", "pairs.csv", "--json").stdout)
    assert srsadapt.rank("saved.json").results[0].taught == 0.5
    manifest = Path("out.bin.manifest.json").read_text("utf-8")
    assert json.loads(manifest)["taught"]["terminologies"] == ["codes.tsv"] and NAMES[0] not in manifest


def test_a_sets_concepts_can_be_left_out_under_all_their_names():
    retrofit("en.vec", "codes.tsv", lang="ru", leave_out="pairs.csv")
    assert srsadapt.benchmark("out.bin", "pairs.csv").results[0].taught == 0
    taught = srsadapt.load_model("out.bin").taught
    assert [name in taught for name in OTHERS] == [name in taught for name in RUSSIAN] == [False] * 20 + [True] * 80
    together = cosines("out.bin", NAMES, OTHERS).diagonal()
    assert abs(together[:20].mean()) < 0.15 and together[20:].mean() > 0.5


def test_held_out_names_are_not_taught_and_make_a_test():
    retrofit("en.vec", "codes.tsv", hold_out=True)
    taught = srsadapt.load_model("out.bin").taught
    held_out = list(filter(is_held_out, NAMES + OTHERS))
    assert len(held_out) > 10 and not any(name in taught for name in held_out)
    assert srsadapt.evaluate_linking("synonyms", "out.bin", "codes.tsv").results[0].accuracy_at_1 < 0.2


def test_what_an_earlier_run_taught_is_not_forgotten():
    retrofit("en.vec", "codes.tsv", "first.bin")
    retrofit("first.bin", write_codes(("en", WORDS[200:240]), ("en", WORDS[240:280]), path="more.tsv"), hold_out=True)
    taught = srsadapt.load_model("out.bin").taught
    assert taught.terminologies == ["codes.tsv", "more.tsv"] and NAMES[0] in taught
    with pytest.raises(InputError, match="was taught"):
        srsadapt.evaluate_linking("synonyms", "out.bin", "codes.tsv")


@pytest.mark.parametrize("output", ["en.vec", "codes.tsv", "pairs.csv"])
def test_other_files_are_kept(output):
    before = Path(output).read_bytes()
    with pytest.raises(InputError, match="--force"):
        retrofit("en.vec", "codes.tsv", output)
    assert Path(output).read_bytes() == before


def test_the_commands_of_the_manual():
    extra("model2vec")
    spanish = invented(100, seed=6)
    write_codes(("en", NAMES), ("en", OTHERS), ("es", spanish))
    write_english("english.vec")
    write("spanish.txt", (" ".join(spanish) + "\n") * 5)
    srsadapt.train("spanish.txt", "spanish.vec", lang="es", dim=8, engine="gensim")
    for command in commands_of("docs/retrofitting.md"):
        assert cli(*command).stdout
    assert np.any(srsadapt.load_model("exported").embed(spanish[0]))


def test_a_turkish_name_is_left_out_in_either_case():
    write_codes(("en", NAMES[50:]), ("tr", ["Isırık", *OTHERS[51:]]))
    write("turkish.csv", "term1,term2,score\nısırık,yara,1\nateş,yara,2\nağrı,yara,3\n")
    assert retrofit("en.vec", "codes.tsv", lang="tr", leave_out="turkish.csv").pairs == {"translation": 49}


def test_the_outputs_folder_is_made():
    assert retrofit("en.vec", "codes.tsv", "models/new/out.vec").path.is_file()


@pytest.mark.parametrize("export", ["out", "en.vec/folder"])
def test_an_export_with_a_file_in_its_way_is_refused_before_the_work(export):
    extra("model2vec")
    with pytest.raises(InputError, match="needs a folder"):
        retrofit("en.vec", "codes.tsv", "out", export=export)
    assert not Path("out").exists()
