"""Cross-lingual pairs, and MTEB."""

import pytest
from support import PAIRS, Clinic, cli, extra, hub_model, read_rows, write, write_rows

import srsadapt

RUSSIAN = {"fever": "Жар", "cough": "кашель", "clubbing": "пальцы", "flushing": "прилив", "redness": "краснота"}


@pytest.fixture
def russian(tmp_path):
    """In another workspace. Its reviewer excluded ataxia."""
    clinic = Clinic(tmp_path / "ru", PAIRS, "term,translation\nfever,Жар\n", lang="ru")
    clinic.translate()
    clinic.decide({term: {"correction": wording} for term, wording in RUSSIAN.items()} | {"ataxia": "exclude"})
    clinic.finalize()
    return clinic


def rows(pairs):
    return [(pair.first.text, pair.second.text, pair.score) for pair in pairs.pairs]


def test_two_releases_give_the_pairs_that_both_have(settled, russian):
    settled.finalize()
    (crossed,) = srsadapt.cross_lingual_pairs("es", russian.release, workspace=settled.workspace)
    assert crossed.name == "ward-es+ru"
    assert rows(crossed) == [
        ("fiebre", "кашель", 6.5),
        ("Жар", "acropaquía", 2),
        ("rubor", "краснота", 9),
        ("кашель", "tos", 10),
        ("fiebre", "кашель", 7),
    ]


def test_a_release_and_its_original_and_their_files(settled):
    settled.finalize(draft=True)
    (crossed,) = srsadapt.cross_lingual_pairs("en", "es", workspace=settled.workspace)
    assert rows(crossed)[:2] == [("Fever", "tos", 6.5), ("fiebre", "Clubbing", 2)] and "(draft)" in crossed.label
    command = ("--workspace", settled.workspace, "datasets", "cross", "en", "es", "-o", "out")
    cli(*command)
    assert rows(srsadapt.load_pairs("out/ward-en+es-draft.tsv")) == rows(crossed)
    mine = write("out/ward-en+es-draft.tsv", "mine")
    assert "--force" in cli(*command, expect=1).stderr and mine.read_text() == "mine"
    for first, second in (("es", "es"), ("en", "English")):
        with pytest.raises(srsadapt.InputError, match="are one language"):
            srsadapt.cross_lingual_pairs(first, second, workspace=settled.workspace)


def test_native_scores_are_preferred(settled, russian):
    sheet = read_rows(srsadapt.export_ratings("es", "a", workspace=settled.workspace).path)
    ratings = write_rows("ratings.csv", [row | {"score": "3"} for row in sheet])
    srsadapt.import_ratings(ratings, "es", "a", workspace=settled.workspace)
    settled.finalize(scores="native")
    (crossed,) = srsadapt.cross_lingual_pairs(russian.release, settled.release)
    assert [pair.score for pair in crossed.pairs] == [3] * 5 and crossed.scores == "native"


def test_the_published_translation_crosses_with_english(shared):
    crossed = {pairs.name: pairs for pairs in srsadapt.cross_lingual_pairs("es", "en")}["mayosrs-es+en"]
    english = {(*(side.text for side in pair.sides), pair.score) for pair in srsadapt.load_pairs("mayosrs").pairs}
    assert len(crossed.pairs) > 80 and crossed.licence == "CC BY 4.0"
    assert all((pair.first.english, pair.second.english, pair.score) in english for pair in crossed.pairs)


def test_mteb_and_benchmark_give_one_encoder_the_same_spearman(russian, tmp_path, monkeypatch):
    mteb = extra("mteb")
    folder = hub_model("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2")  # to which capitals matter
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    encoder = extra("sentence_transformers").SentenceTransformer(folder)
    sets = [russian.release / "ward.tsv", *srsadapt.cross_lingual_pairs(russian.release, "en")]
    cache, names = mteb.ResultCache(tmp_path / "results"), set()
    for case in ("fold", "exact"):
        tasks = srsadapt.mteb_tasks(sets, case=case)
        theirs = mteb.evaluate(encoder, tasks, cache=cache, co2_tracker=False, show_progress_bar=False).task_results
        ours = srsadapt.benchmark(encoder, sets, case=case).results
        assert [result.get_score() for result in theirs] == pytest.approx([one.spearman for one in ours], abs=1e-5)
        assert [one.scores["test"][0]["cosine_pearson"] for one in theirs] == pytest.approx(
            [one.pearson for one in ours], abs=1e-4
        )
        names |= {task.metadata.name for task in tasks}
    assert len(names) == 4 and tasks[1].metadata.eval_langs == ["rus-Cyrl", "eng-Latn"]
