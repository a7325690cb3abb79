import gzip
import importlib.util
import json
import pickle
import struct
import subprocess
import sys
import zipfile

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model
from support import extra, write, write_vec

from srsadapt import InputError
from srsadapt.vectors import binary_records, load_model, text_format
from srsadapt.vectors.ngrams import ngram_buckets

WORDS = {"fever": [1, 0, 0.5], "náusea": [0, 1, 0.25], "tos": [-1, 2, 0], "熱": [3, 0, 1]}
ROWS = [(word.encode(), np.array(vector, "<f4").tobytes()) for word, vector in WORDS.items()]
TEXT = "".join(f"{word} {' '.join(map(str, vector))} \n" for word, vector in WORDS.items()).encode()
BINARY = b"4 3\n" + b"".join(b"%b %b\n" % row for row in ROWS)


def vectors_of(spec, terms, case="fold"):
    return {term: vector.tolist() for term, vector in load_model(spec).look_up(terms, case=case).known.items()}


def everything(spec):
    blocks = [block.read(range(block.size)) for block in load_model(spec).blocks()]
    return [key for keys, _ in blocks for key in keys], np.concatenate([matrix for _, matrix in blocks])


@pytest.fixture(params=[7, 1 << 20])
def any_block_size(request, monkeypatch):
    for module in (binary_records, text_format):
        monkeypatch.setattr(module, "_BLOCK_BYTES", request.param)


@pytest.fixture(scope="module")
def fasttext_bin(tmp_path_factory):
    model = FastText(
        [["niño", "infección", "fever", "熱", "a"]] * 5, vector_size=6, min_count=1, min_n=4, max_n=5, bucket=500
    )
    save_facebook_model(model, path := str(tmp_path_factory.mktemp("model") / "model.bin"))
    return path, model.wv


@pytest.mark.parametrize("packing", ["plain", "gzip", "zip"])
@pytest.mark.parametrize(
    "content",
    [
        b"4 3\n" + TEXT,
        b"\xef\xbb\xbf4 3\r\n" + TEXT.replace(b" \n", b"\r\n") + b"\r\n",
        TEXT.rstrip(),
        TEXT.replace(b" ", b"\t"),
        BINARY,
        b"4 3\n" + b"".join(b"%b %b" % row for row in ROWS),
    ],
    ids=["vec", "windows", "glove", "tabs", "binary", "binary without line feeds"],
)
def test_the_format_is_told_from_the_content(content, packing, any_block_size):
    write("model", gzip.compress(content) if packing == "gzip" else content)
    if packing == "zip":
        with zipfile.ZipFile("model", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.writestr("README", "hello")
            archive.writestr("model.txt", content)
    assert vectors_of("model", WORDS) == WORDS
    assert everything("model")[0] == list(WORDS)


def test_the_most_frequent_spelling_wins_unless_case_is_exact():
    path = write_vec("m.vec", {"Febrex": [1, 0], "tos": [0, 1], "febrex": [2, 2], "Tos": [3, 1]})
    assert vectors_of(path, ["febrex", "Tos"]) == {"febrex": [1, 0], "Tos": [0, 1]}
    assert vectors_of(path, ["febrex", "Tos", "TOS"], "exact") == {"febrex": [2, 2], "Tos": [3, 1]}


def test_a_phrase_is_one_key_else_the_mean_of_its_words():
    keys = {
        "heart attack": [9, 1],
        "heart": [2, 0],
        "attack": [0, 4],
        "chest_pain": [7, 1],
        "back\xa0pain": [5, 1],
        "type 2": [1, 3],
    }
    path = write_vec("m.vec", keys | {"zero": [0, 0], "na\u0301usea": [1, 1]})
    terms = [
        "Heart attack",
        "heart",
        "attack.heart",
        "chest pain",
        "back pain",
        "type 2",
        "náusea",
        "heart burn",
        "zero",
        "type",
    ]
    assert list(vectors_of(path, terms).values()) == [[9, 1], [2, 0], [1, 2], [7, 1], [5, 1], [1, 3], [1, 1]]
    assert load_model(path).look_up(terms).missing == {"heart burn": ["burn"], "zero": ["zero"], "type": ["type"]}


@pytest.mark.parametrize("content", [b"5 3\nn\xc3 9 9 9\n" + TEXT, b"5 3\nn\xc3 " + bytes(12) + BINARY[3:]])
def test_a_word_cut_inside_a_character_leaves_the_others_right(content):
    assert vectors_of(write("m", content), [*WORDS, "n"]) == WORDS


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"5 3\n" + TEXT, "header says 5 rows and there are 4, so the file is cut short"),
        (b"3 3\n" + TEXT, "header says 3 rows"),
        (b"4 4\n" + TEXT, "where 4 belong"),
        (b"2 2\na 0.1 0.2 0.3\nb 0.4 0.5 0.6\n", "where 2 belong"),
        (b"2 2\na 1 2 3\nb 4 5 6\n", "where 2 belong"),
        (b"4 3\n" + TEXT[:-4], "cut short"),
        (TEXT[:-4], "cut short"),
        (b"a 0.125 0.250\nb 0.375 0.5", "cut short"),
        (b"1 2\nfever 0,5 0,25\n", "decimal commas"),
        (b"fever cough 3\nrash itch 2\n", "not a model"),
        (b"1000000000000 3\n" + TEXT, "cut short"),
        (b"4 1000000000000\n" + TEXT, "limits"),
        (BINARY[:-5], "cut short"),
        (BINARY.replace(b"4 3", b"3 3"), "more in it"),
        (BINARY.replace(b"4 3", b"4 2"), "dimensions"),
        (gzip.compress(BINARY)[:-12], "cut short"),
        (b"1 2\nfever nan 1\n", "NaN"),
        (pickle.dumps(WORDS), "pickle.*save_word2vec_format"),
        (b"just some text\n", "not a model"),
        (b"", "not a model"),
    ],
)
def test_a_broken_model_is_refused(content, message, any_block_size):
    with pytest.raises(InputError, match=message):
        vectors_of(write("m", content), ["fever"])


def test_the_hash_sign_extends_bytes():
    assert {1568818294, 2824639364, 4192619538} <= set(
        ngram_buckets([b"to", "ión".encode(), "añ".encode()], 3, 3, 2**32)[1].tolist()
    )


@pytest.mark.parametrize("compressed", [False, True])
def test_fasttext_vectors_equal_gensims_unseen_words_included(compressed, fasttext_bin, any_block_size):
    path, reference = fasttext_bin
    if compressed:
        with open(path, "rb") as file:  # noqa: PTH123
            path = write("model.gz", gzip.compress(file.read()))
    for spec in (path, reference):
        found = load_model(spec).look_up(["niño", "a", "niñería", "Infecciones", "x"])
        assert (list(found.known), list(found.with_subwords)) == (
            ["niño", "a"],
            ["niño", "a", "niñería", "Infecciones"],
        )
        for word, vector in found.with_subwords.items():
            assert vector == pytest.approx(reference[word.lower()], abs=1e-6)
        assert everything(spec)[1] == pytest.approx(reference.vectors, abs=1e-6)


def test_a_cut_or_quantised_fasttext_model_is_refused(fasttext_bin):
    with open(fasttext_bin[0], "rb") as file:  # noqa: PTH123
        data = file.read()
    for size in (10, 70, 100, len(data) // 2, len(data) - 1):
        with pytest.raises(InputError, match="cut short"):
            vectors_of(write("cut.bin", data[:size]), ["fever"])
    flag = data.index(struct.pack("<qq", 505, 6)) - 1
    with pytest.raises(InputError, match="quantised"):
        vectors_of(write("model.ftz", data[:flag] + b"\1" + data[flag + 1 :]), ["fever"])


@pytest.mark.parametrize(
    "name", ["lee_fasttext.vec", "crime-and-punishment.vec", "euclidean_vectors.bin", "test_glove.txt"]
)
def test_real_files_equal_gensims(name, shared):
    path = shared / "formats" / "vectors" / name
    reference = KeyedVectors.load_word2vec_format(path, binary=name.endswith("bin"), no_header="glove" in name)
    keys, matrix = everything(path)
    assert keys == reference.index_to_key and matrix == pytest.approx(reference.vectors, abs=1e-6)


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin", "crime-and-punishment.bin"])
def test_real_fasttext_files_equal_their_tools(name, shared):
    path = str(shared / "formats" / "vectors" / name)
    # fastText itself no longer opens its oldest format.
    reference = load_facebook_vectors(path) if name == "lee_fasttext.bin" else extra("fasttext").load_model(path)
    rows = dict(zip(*everything(path), strict=True))
    if name == "lee_fasttext.bin":
        del rows["</s>"]  # gensim gives it n-grams, and fastText does not
    for word, vector in (rows | load_model(path).look_up(["infección", "преступлениях", "zzz"]).with_subwords).items():
        assert vector == pytest.approx(reference[word], abs=1e-6)


def test_a_zip_of_several_models_is_refused():
    with zipfile.ZipFile("models.zip", "w") as archive:
        archive.writestr("50d.txt", TEXT)
        archive.writestr("100d.txt", TEXT)
    with pytest.raises(InputError, match=r"50d.txt, 100d.txt.*Unpack"):
        load_model("models.zip")


def test_the_compiled_reader_equals_pythons(monkeypatch):
    rng = np.random.default_rng(0)
    styles = ["{:.5g}", "{!r}", "{:.6f}", "{:.3E}", "{:+.0f}", "{:.30f}"]
    numbers = (rng.normal(size=(600, 4)) * 10.0 ** rng.integers(-9, 22, (600, 1))).tolist()
    rows = [f"w{' ' * (n % 50 == 9)}{n} " + " ".join(map(styles[n % 6].format, row)) for n, row in enumerate(numbers)]
    path = write("m.vec", "600 4\n" + " \r\n".join(rows))
    keys, matrix = everything(path)
    monkeypatch.setattr(text_format, "_WORTH_COMPILING", 0)
    assert everything(path)[0] == keys and everything(path)[1] == pytest.approx(matrix, rel=2e-7, abs=1e-15)
    with pytest.raises(InputError, match="where 2 belong"):
        everything(write("m.vec", "3 2\na 1 2\nb 1 2x\nc 1 2\n"))


@pytest.mark.parametrize("mode", ["floret", "fasttext"])
def test_floret_vectors_equal_florets_own(mode):
    text = write("text.txt", "el niño tiene fiebre y 熱 alta\n" * 50)
    settings = {"hashCount": 2, "bucket": 300, "dim": 6, "minn": 1, "maxn": 4, "epoch": 1, "thread": 1, "verbose": 0}
    # In a process of its own: floret and fasttext cannot both be imported.
    script = f"""import floret, json
model = floret.train_unsupervised({str(text)!r}, mode={mode!r}, **{settings})
model.save_model("model.bin")
print(json.dumps({{word: model[word].tolist() for word in [*model.words, "niñería"]}}))"""
    if not importlib.util.find_spec("floret"):
        extra("floret")
    expected = json.loads(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)
    ours = dict(zip(*everything("model.bin"), strict=True)) | {"niñería": load_model("model.bin").embed("niñería")[0]}
    assert list(ours) == list(expected)
    assert np.array(list(ours.values())) == pytest.approx(np.array(list(expected.values())), abs=1e-6)


@pytest.mark.parametrize(
    ("keys", "term", "lang", "expected"),
    [
        (["masse", "maße"], "Maße", "de", "maße"),
        (["Maße", "Masse"], "masse", "de", "Masse"),
        (["strasse"], "Straße", "de", "strasse"),
        (["ishal"], "İshal", None, "ishal"),
        (["İshal"], "ishal", "tr", "İshal"),
        (["i\u0307shal"], "İshal", "tr", "i\u0307shal"),
        (["isirik", "isırık", "ısırık"], "Isırık", "tr", "ısırık"),
        (["sir", "SIR"], "sır", "tr", "SIR"),
        (["hiv"], "HIV", "tr", "hiv"),
        (["心肌", "梗死", "心肌梗死"], "心肌梗死", "zh", "心肌梗死"),
    ],
)
def test_case_follows_the_language(keys, term, lang, expected):
    model = load_model({key: [1, place] for place, key in enumerate(keys)})
    assert model.look_up([term], lang=lang).whole == {term: expected}


def test_a_term_is_cut_as_the_models_text_was():
    path = write_vec(
        "m.vec", {"头痛": [1, 0], "发热": [0, 1], "ishal": [1, 1], "i\u0307shal": [2, 1], "ısırık": [3, 1]}
    )
    terms = ["头痛发热", "İshal", "Isırık"]
    assert load_model(path).embed(terms, lang="tr").tolist() == [[0.5, 0.5], [1, 1], [3, 1]]
    manifest = {"format": 1, "bytes": path.stat().st_size, "tokenizer": {"lowercase": True}}
    write("m.vec.manifest.json", json.dumps(manifest))
    assert load_model(path).embed(terms, lang="tr").tolist() == [[0, 0], [2, 1], [3, 1]]
