import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from annotated import document, joined, write_brat, write_corpus, write_vectors
from support import COMMAND, ROOT, cli, cli_killed_at_write, extra, hub_model, snapshot, write

import srsadapt
from srsadapt import InputError
from srsadapt.annotated.loading import load_corpus

extra("torch")
TINY = {"hidden": 16, "rate": 0.02, "epochs": 4, "threads": 1}


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nér made")
    vectors = write_vectors(folder / "good.vec")
    srsadapt.train_tagger(write_corpus(folder / "corpus"), folder / "tagger", vectors=vectors, **TINY)
    return folder


def test_the_contract(made):
    shutil.copy(made / "good.vec", "model.vec")
    cli("ner", "train", made / "corpus", "--vectors", "model.vec", "-o", "new", "--rate", 0.02, "--epochs", 8)
    Path("model.vec").unlink()
    Path("new").rename("moved")
    result = json.loads(cli("ner", "evaluate", "moved", made / "corpus", "--json").stdout)
    assert {tuple(result[scheme]) for scheme in ("strict", "exact", "partial", "type")} == {
        ("precision", "recall", "f1")
    }
    assert 0.9 < result["strict"]["f1"] <= 1 and result["token_accuracy"] > 0.97
    assert result["documents"] == 12 and set(result["by_type"]) == {"drug", "group"}
    assert sorted(path.suffix for path in Path("moved").iterdir()) == [".json", ".safetensors"]


@pytest.mark.parametrize(
    "options",
    [
        {"preset": "drug"},
        {"preset": "drug", "embeddings": "tuned"},
        {"preset": "drug", "embeddings": "random", "random_dim": 16},
        {"preset": "neuroner", "rate": 0.03, "epochs": 10, "left_out": ["group"]},
    ],
    ids=str,
)
def test_each_preset_learns(made, options):
    training = srsadapt.train_tagger(made / "corpus", "new", vectors=made / "good.vec", **TINY | options)
    assert srsadapt.evaluate_tagger("new", made / "corpus", split="dev").strict.f1 == max(training.dev_f1) > 0.75
    result = srsadapt.evaluate_tagger("new", made / "corpus")
    assert ("group" in result.by_type) == ("left_out" not in options) and len(result.to_frame()) >= 8


def test_an_encoder_can_give_the_vectors(made):
    extra("sentence_transformers")
    name = f"hf:{hub_model('sentence-transformers/all-MiniLM-L6-v2')}"
    srsadapt.train_tagger(made / "corpus", "new", vectors=name, **TINY | {"rate": 0.005})
    assert "statins" in [m.text for m in srsadapt.tag("new", texts="Yesterday we saw statins.").documents[0].entities]


def test_it_stops_early_and_keeps_the_best_epoch(made):
    options = TINY | {"epochs": 100, "patience": 2}
    training = srsadapt.train_tagger(made / "corpus", "new", vectors=made / "good.vec", **options)
    assert len(training.dev_f1) == training.dev_f1.index(max(training.dev_f1)) + 3 < 100


def test_a_killed_run_resumes_to_the_same_bytes(made):
    command = ["ner", "train", made / "corpus", "--vectors", made / "good.vec", "--epochs", 4, "--threads", 1, "-o"]
    cli(*command, "whole")
    assert cli_killed_at_write(3, *command, "killed")
    assert "no finished tagger" in cli("ner", "evaluate", "killed", made / "corpus", expect=1).stderr
    assert "Going on after epoch 2" in cli(*command, "killed").stderr
    assert snapshot("killed") == snapshot("whole")


def test_gold_that_tokens_cannot_express_counts_as_missed(made):
    write_brat(
        "c/a", [("She was given alzol today.", [(14, 19, "drug")]), ("She was given bemab today.", [(14, 17, "drug")])]
    )
    write("c/b.txt", "Nothing else was found.")
    write("c/b.ann", "T1\tdrug 0 7;13 16\tNothing was\n")
    result = srsadapt.evaluate_tagger(made / "tagger", "c", split="all")
    assert (result.gold, result.predicted, result.strict.recall, result.type.recall) == (3, 2, 1 / 3, 2 / 3)


def test_training_text_never_reaches_a_test(made):
    shutil.copytree(made / "corpus", "c")
    srsadapt.train_tagger("c", "new", vectors=made / "good.vec", resplit=True, split_seed=5, **TINY | {"epochs": 1})
    assert srsadapt.evaluate_tagger("new", "c").documents == 6
    tested = {d.key for d in load_corpus("c", True, 5).test}
    write_corpus("c", [("more/test", 40)])
    changed = load_corpus("c").test
    unseen = [d for d in changed if d.key in tested or d.name.startswith("more")]
    assert srsadapt.evaluate_tagger("new", "c").documents == len(unseen) < len(changed)


def test_a_test_text_under_another_name_is_not_learnt_from(made):
    shutil.copytree(made / "corpus", "c")
    write_brat("c/train/copy", document("test0"))
    srsadapt.train_tagger("c", "new", vectors=made / "good.vec", **TINY | {"epochs": 1})
    assert len(json.loads(Path("new/tagger.json").read_bytes())["origin"]["documents_seen"]) == 48
    assert srsadapt.evaluate_tagger("new", "c").documents == 12


def test_a_held_out_folder_is_scored_whole(made):
    assert srsadapt.evaluate_tagger(made / "tagger", made / "corpus" / "test").documents == 12
    write_brat(f"{shutil.copytree(made / 'corpus' / 'test', 'c')}/seen", document("train0"))
    assert srsadapt.evaluate_tagger(made / "tagger", "c").documents == 12


def test_the_refit_learns_what_only_the_development_split_holds(made):
    shutil.copytree(made / "corpus", "c")
    for number in range(30):
        write_brat(f"c/dev/new{number}", [("Nothing else was found.", [(0, 7, "group")])] * 9 + document(number))
    for refit in (0, 3):
        srsadapt.train_tagger("c", "new", vectors=made / "good.vec", **TINY | {"refit": refit, "epochs": 6})
        assert len(srsadapt.tag("new", texts="Nothing else was found.").to_frame()) == bool(refit)


def test_offsets_in_a_long_document_with_any_line_ends(made):
    text, entities = joined([("Señal 😀 éste.", []), *document("long", 43_000)], "\r\n")
    assert len(text) > 1 << 20
    found = srsadapt.tag(made / "tagger", write("long.txt", text.encode("utf-16"))).documents[0].entities
    assert all(text[m.start : m.end] == m.text for m in found)
    assert len({(m.start, m.end, m.type) for m in found} & set(entities)) > 0.9 * len(entities)


def test_tagging_to_json_lines_and_brat(made):
    write("notes/año 1.txt", "Avoid beta\r\nblockers with alzol or statins.")
    write("notes/empty.txt", "")
    first, second = map(json.loads, cli("ner", "tag", made / "tagger", "notes").stdout.splitlines())
    assert first["entities"][0] == {"start": 6, "end": 20, "type": "group", "text": "beta\r\nblockers"}
    assert second == {"document": "notes/empty.txt", "entities": []}
    piped = subprocess.run(
        [*COMMAND, "ner", "tag", made / "tagger", "-"], input=b"We saw statins.", capture_output=True
    )
    assert json.loads(piped.stdout)["entities"][0]["text"] == "statins"
    srsadapt.tag(made / "tagger", "notes", output="out", format="brat")
    assert Path("out/año 1.ann").read_text("utf-8").startswith("T1\tgroup 6 10;12 20\tbeta blockers\n")
    assert srsadapt.evaluate_tagger(made / "tagger", "out", split="all").type.f1 == 1


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda folder: os.truncate(next(folder.glob("weights-*")), 999), "damaged"),
        (lambda folder: next(folder.glob("weights-*")).unlink(), "damaged"),
        (lambda folder: write(folder / "tagger.json", "[]"), "damaged"),
        (lambda folder: write(folder / "tagger.json", '{"format": 3}'), "Upgrade srsadapt"),
    ],
)
def test_a_damaged_tagger(made, damage, message):
    damage(Path(shutil.copytree(made / "tagger", "copy")))
    with pytest.raises(InputError, match=message):
        srsadapt.tag("copy", texts="alzol")


def test_bad_options_change_nothing(made):
    for options in ({"vectors": None}, {"preset": "bets"}, {"hidden": 0}, {"embeddings": "frozen"}, {"depth": 2}):
        with pytest.raises(InputError):
            srsadapt.train_tagger(made / "corpus", "new", **{"vectors": made / "good.vec"} | options)
    assert not Path("new").exists()


def test_a_tagger_of_format_1_still_opens():
    found = srsadapt.tag(ROOT / "tests" / "stored" / "tagger-1", texts="Avoid loop diuretics with alzol or tetann.")
    assert [(m.text, m.type) for m in found.documents[0].entities] == [("loop diuretics", "group"), ("alzol", "drug")]


def test_compare_tells_a_real_gain_from_none_and_resumes(made):
    corpus = write_corpus("c", (("train", 12), ("dev", 6), ("test", 40)))
    models = {"good": made / "good.vec", "twin": shutil.copy(made / "good.vec", "twin.vec")}
    models["<noise>"] = write_vectors("noise.vec", informed=False)
    options = {"preset": "drug", "hidden": 16, "rate": 0.02, "epochs": 15, "dropout": 0.0}
    result = srsadapt.compare_taggers(corpus, models, "runs", **options)
    assert {(d.model, d.other): d.significant for d in result.comparisons} == {
        ("good", "twin"): False,
        ("good", "<noise>"): True,
        ("twin", "<noise>"): True,
    }
    assert result.verdict == "no clear winner" and result.results[2].strict.sd > 0
    assert result.results[2].coverage < result.results[0].coverage == 1
    first, *others = Path("runs").iterdir()
    first.unlink()
    times = [path.stat().st_mtime_ns for path in others]
    assert srsadapt.compare_taggers(corpus, models, "runs", workers=1, **options) == result
    assert [path.stat().st_mtime_ns for path in others] == times
    page = srsadapt.write_ner_report(result, "ner.html").read_text("utf-8")
    assert "&lt;noise&gt;" in page and f"{result.results[0].strict.mean:.3f} ±" in page


def test_compare_on_a_cluster(made):
    options = ["--vectors", made / "good.vec", "--embeddings", "fixed", "--embeddings", "random", "--seeds", 1]
    command = ["ner", "compare", made / "corpus", *options, "--epochs", 2, "--json"]
    with extra("distributed").LocalCluster(
        n_workers=1, threads_per_worker=2, dashboard_address=None, host="127.0.0.1"
    ) as cluster:
        remote = cli(*command, "-o", "far", "--scheduler", cluster.scheduler_address).stdout
    assert remote == cli(*command, "-o", "near").stdout and "one seed" in json.loads(remote)["verdict"]
