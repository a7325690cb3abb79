import itertools
import json
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from support import cli, write, write_vec

import srsadapt
from srsadapt.evaluate import nearest
from srsadapt.vectors import Casing, load_model, unit

WORDS = ["".join(letters) for letters in itertools.product("abcdefg", repeat=3)]
DRUGS = WORDS[::7]


@pytest.fixture
def model(monkeypatch):
    """Drugs lean one way. Small batches, so that the search has to merge them."""
    monkeypatch.setattr(nearest, "_ROWS_AT_ONCE", 30)
    rng = np.random.default_rng(0)
    write_vec("model.vec", {word: rng.normal(size=10) + 0.7 * (word in DRUGS) for word in WORDS})
    write("drugs.txt", "\n".join([*map(str.upper, DRUGS), "absent"]))
    return KeyedVectors.load_word2vec_format("model.vec")


def test_neighbours_equal_gensims(model):
    found = srsadapt.neighbors("model.vec", ["ABC", "absent"], k=40)
    keys, cosines = zip(*model.most_similar("abc", topn=40), strict=True)
    assert [n.neighbor for n in found.neighbors] == list(keys) and found.missing == ["absent"]
    assert [n.cosine for n in found.neighbors] == pytest.approx(cosines, abs=1e-6)
    assert len(srsadapt.neighbors("model.vec", "abc", k=1000).neighbors) == len(WORDS) - 1


def test_neighbours_in_a_file_that_is_cut_short_are_refused(model):
    lines = Path("model.vec").read_text().splitlines(keepends=True)
    with pytest.raises(srsadapt.InputError, match="cut short"):
        srsadapt.neighbors(write("cut.vec", "".join(lines[:-1])), WORDS[0])


def test_coherence_equals_a_count_over_gensims_neighbours(model):
    expected = [
        np.mean([key in DRUGS for drug in DRUGS for key, _ in model.most_similar(drug, topn=k)]) for k in range(3, 11)
    ]
    results = srsadapt.coherence("model.vec", "drugs.txt").results
    assert [score.share for score in results] == pytest.approx(expected)
    assert (results[0].drugs_found, results[0].drugs_listed) == (49, 50)


@pytest.mark.parametrize("lean", [0, 30], ids=["spread", "all one way"])
@pytest.mark.parametrize("in_bytes", [False, True])
def test_many_queries_get_what_brute_force_gives(in_bytes, lean, monkeypatch):
    monkeypatch.setattr(nearest, "_ROWS_AT_ONCE", 500)
    monkeypatch.setattr(nearest, "_WORTH_COMPILING", 0 if in_bytes else np.inf)
    rng = np.random.default_rng(0)
    matrix = ((rng.standard_t(3, (6_001, 37)) + lean) * rng.uniform(0.01, 50, (6_001, 1))).astype("f4")
    matrix[5_000], matrix[3_000] = matrix[7], 0
    keys = [f"w{row}" for row in range(len(matrix))]
    keys[5_000] = "W7"
    model = load_model(dict(zip(keys, matrix, strict=True)))
    found = nearest.nearest(model, matrix[:203], keys[:203], Casing(), 5)
    units = unit(matrix.astype(float))
    cosines = units[:203] @ units.T
    cosines[range(203), range(203)] = cosines[7, 5_000] = cosines[:, 3_000] = -2
    assert found.cosines == pytest.approx(-np.sort(-cosines)[:, :5], abs=1e-6)
    rows = [[int(key[1:]) for key in row] for row in found.keys]
    assert found.cosines == pytest.approx(np.take_along_axis(units[:203] @ units.T, np.array(rows), 1), abs=1e-6)


def test_outliers_equal_the_definition_and_groups_can_be_used_again(model):
    def compactness(words):
        return np.mean([model.similarity(a, b) for a, b in itertools.combinations(words, 2)])

    result = srsadapt.outliers("model.vec", "drugs.txt", curated=[*WORDS[:6], "absent"], save_groups="groups.tsv")
    assert {group.outlier for group in result.groups if group.set == "D-Manu"} == set(WORDS[1:6])
    positions, inside = [], []
    for _, outlier, members in (group for group in result.groups if group.set == "D-Rand"):
        words = [outlier, *map(str.lower, members)]
        without = [compactness([other for other in words if other != word]) for word in words]
        positions.append(np.mean([without[0] > other for other in without[1:]]))
        inside.append(without[0])
        assert outlier not in DRUGS
    *by_size, whole = (score for score in result.results if score.set == "D-Rand")
    assert [(score.size, score.groups) for score in by_size] == [(size, 80) for size in range(5, 10)]
    expected = (np.mean(np.equal(positions, 1)), 100 * np.mean(positions), np.mean(inside))
    assert (whole.accuracy, whole.opp, whole.in_group_similarity) == pytest.approx(expected, abs=1e-6)
    assert srsadapt.outliers("model.vec", groups="groups.tsv").results == result.results
    again, other = (srsadapt.outliers("model.vec", "drugs.txt", seed=seed).groups for seed in (0, 1))
    assert again == result.groups[:400] != other


def test_ties_and_missing_words_are_never_hits():
    path = write_vec("m.vec", {"a": [1, 1], "b": [2, 2], "c": [3, 3], "zero": [0, 0]})
    groups = write("g.csv", "outlier,members\nc,a|b\nzero,a|b\nabsent,a|b\n")
    score = srsadapt.outliers(path, groups=groups).results[-1]
    assert (score.accuracy, score.opp, score.groups, score.groups_missing) == (0, 0, 3, 2)


@pytest.fixture
def pairs(model):
    vectors = {word: model[word] for word in WORDS} | {"<b>$x^$</b>": model["abc"]}
    write_vec("other.vec", vectors)
    write_vec("model.vec", vectors)
    return write(
        "pairs.csv",
        "".join(
            f"{a},{b},{n % 7}\n" for n, (a, b) in enumerate(zip(["<b>$x^$</b>", *WORDS[:40]], WORDS[30:], strict=False))
        ),
    )


def test_the_plot_is_the_pca_of_the_unit_vectors(model, pairs, tmp_path):
    points = srsadapt.plot("model.vec", tmp_path / "map.svg", pairs, drugs="drugs.txt").to_frame()
    units = np.array([model.get_vector(term if term in model else "abc", norm=True) for term in points.term])
    assert points[["x", "y"]].var().tolist() == pytest.approx(np.linalg.eigvalsh(np.cov(units.T))[:-3:-1], abs=1e-6)
    assert set(points[points.type == "drug"].term) <= set(DRUGS) and "<svg" in (tmp_path / "map.svg").read_text("utf-8")
    cli("plot", "model.vec", "other.vec", "--dataset", pairs, "-o", tmp_path / "map.png")
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("format", "cell"),
    [("csv", "\n'=a_b.vec,49/50,"), ("markdown", "| =a\\_b.vec | 49/50 |"), ("latex", "=a\\_b.vec & 49/50 &")],
)
def test_tables_in_other_formats(format, cell, model):
    model.save_word2vec_format("=a_b.vec")
    assert cell in cli("coherence", "=a_b.vec", "--drugs", "drugs.txt", "--format", format).stdout


def test_each_command_gives_json(model):
    for arguments in (
        ("neighbors", "abc"),
        ("coherence", "--drugs", "drugs.txt"),
        ("outliers", "--drugs", "drugs.txt"),
    ):
        assert all(
            json.loads(cli(arguments[0], "model.vec", *arguments[1:], "--json").stdout).get(key, [0])
            for key in ("results", "neighbors")
        )


def test_a_word_is_not_its_own_neighbour_in_other_capitals():
    path = write_vec("m.vec", {"febrex": [1, 0], "Febrex": [1, 0.1], "a": [1, 1], "b": [1, 2], "c": [1, 3]})
    assert srsadapt.coherence(path, np.array(["FEBREX"])).results[0].share == 0
    assert srsadapt.neighbors(path, "febrex", case="exact").neighbors[0].neighbor == "Febrex"


def test_saving_groups_overwrites_nothing_else(model):
    with pytest.raises(srsadapt.InputError, match="--force"):
        srsadapt.outliers("model.vec", "drugs.txt", save_groups="model.vec")


def test_a_small_pool_gives_no_score_and_spoils_no_other(model):
    good = {word: model[word] for word in WORDS}
    few = {word: model[word] for word in WORDS if word not in DRUGS[4:]}
    alone = srsadapt.outliers({"good": good}, DRUGS)
    together = srsadapt.outliers({"few": few, "good": good, "encoder": load_model(good).embed}, DRUGS)
    assert together.results[: len(alone.results)] == alone.results and together.signature == alone.signature
    assert together.results[-1].accuracy == alone.results[-1].accuracy
    assert {score.model for score in together.results} == {"good", "encoder"}
    assert "few is set apart: it has only 4 of the drugs" in together.notes[-1]
    assert alone.results[-1].drugs == len(DRUGS)
    with pytest.raises(srsadapt.InputError, match="only 4 of the drugs"):
        srsadapt.outliers(few, DRUGS)


def test_a_model_with_none_of_the_drugs_costs_the_others_no_coherence(model):
    result = srsadapt.coherence({"good": "model.vec", "foreign": {"x": [1, 2]}, "encoder": len}, DRUGS)
    assert {score.model for score in result.results} == {"good"} and list(result.left_out) == ["foreign", "encoder"]


@pytest.mark.parametrize(
    ("lang", "drugs", "others"),
    [
        ("es", ["heparina", "lipitor"], ["hígado", "enfermera", "montaña", "cocina", "río"]),
        ("ru", ["аспирин", "кетамин"], ["печень", "медсестра", "гора", "кухня", "река"]),
    ],
)
def test_the_default_lists_are_in_the_models_language(lang, drugs, others, shared):
    generics = "atenolol digoxin warfarin ibuprofen naproxen ketamine lidocaine codeine diazepam lorazepam"
    drugs = [*drugs, *generics.split(), "metformin", "fentanyl", "tramadol", "cisplatin"]
    foods, rng = ["water", "apple", "turkey", "chocolate", "balance"], np.random.default_rng(0)
    path = write_vec("m.vec", {word: rng.normal(size=4) for word in [*drugs, *others, *foods]})
    manifest = {"format": 2, "bytes": path.stat().st_size, "tokenizer": {"lang": lang}}
    write("m.vec.manifest.json", json.dumps(manifest))
    groups = srsadapt.outliers(path).groups
    assert {member for group in groups for member in group.members} == set(drugs)
    assert {group.outlier for group in groups if group.set == "D-Manu"} == set(others)
