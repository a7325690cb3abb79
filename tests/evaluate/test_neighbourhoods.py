import itertools
import json

import numpy as np
import pytest
from gensim.models import KeyedVectors
from support import browser, cli, write, write_vec

import srsadapt
from srsadapt.evaluate import nearest

WORDS = ["".join(letters) for letters in itertools.product("abcdefg", repeat=3)]
DRUGS = WORDS[::7]


@pytest.fixture
def model(monkeypatch):
    """Drugs lean one way. Small batches, so that the search has to merge them."""
    monkeypatch.setattr(nearest, "_ROWS_AT_ONCE", 30)
    chance = np.random.default_rng(0)
    write_vec("model.vec", {word: chance.normal(size=10) + 0.7 * (word in DRUGS) for word in WORDS})
    write("drugs.txt", "\n".join([*map(str.upper, DRUGS), "absent"]))
    return KeyedVectors.load_word2vec_format("model.vec")


def test_neighbours_equal_gensims(model):
    found = srsadapt.neighbors("model.vec", ["ABC", "absent"], k=40)
    keys, cosines = zip(*model.most_similar("abc", topn=40), strict=True)
    assert [n.neighbor for n in found.neighbors] == list(keys) and found.missing == ["absent"]
    assert [n.cosine for n in found.neighbors] == pytest.approx(cosines, abs=1e-6)
    assert len(srsadapt.neighbors("model.vec", "abc", k=1000).neighbors) == len(WORDS) - 1


def test_coherence_equals_a_count_over_gensims_neighbours(model):
    expected = [
        np.mean([key in DRUGS for drug in DRUGS for key, _ in model.most_similar(drug, topn=k)]) for k in range(3, 11)
    ]
    results = srsadapt.coherence("model.vec", "drugs.txt").results
    assert [score.share for score in results] == pytest.approx(expected)
    assert (results[0].drugs_found, results[0].drugs_listed) == (49, 50)


def test_outliers_equal_the_definition_and_groups_can_be_used_again(model):
    def compactness(words):
        return np.mean([model.similarity(a, b) for a, b in itertools.combinations(words, 2)])

    result = srsadapt.outliers("model.vec", "drugs.txt", curated=["aab", "aaa", "absent"], save_groups="groups.tsv")
    assert {group.outlier for group in result.groups if group.set == "D-Manu"} == {"aab"}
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


def test_the_report_stands_alone_and_terms_stay_text(pairs, tmp_path):
    cli(
        "benchmark",
        "model.vec",
        "other.vec",
        "--dataset",
        pairs,
        "--drugs",
        "drugs.txt",
        "--report",
        tmp_path / "r.html",
    )
    with browser() as context:
        page, requests = context.new_page(), []
        page.on("request", lambda request: requests.append(request.url[:5]))
        page.goto((tmp_path / "r.html").as_uri())
        assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True] * 3
        text = page.text_content("body")
    assert all(part in text for part in ("drug-nonDrug", "k=10", "D-Rand", "no clear winner", "<b>$x^$</b>"))
    assert set(requests) <= {"file:", "data:"}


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
    with pytest.raises(srsadapt.InputError, match="another name"):
        srsadapt.outliers("model.vec", "drugs.txt", save_groups="model.vec")
