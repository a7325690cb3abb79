"""Each extra works with none of the others, and a missing one is named."""

import subprocess
import sys

import pytest
from annotated import write_corpus, write_vectors
from support import extra, hub_model, write

MODULES = {
    "ner": {"torch", "safetensors"},
    "hf": {"torch", "safetensors", "transformers", "sentence_transformers"},
    "fasttext": {"fasttext", "fasttext_pybind"},
    "dask": {"dask", "distributed"},
}
COMMANDS = {
    "ner": ["ner", "train", "corpus", "--vectors", "a.vec", "--epochs=1", "-o", "tagger"],
    "hf": ["benchmark", "--dataset=starter", "hf:model"],
    "fasttext": ["train", "text.txt", "--engine=fasttext", "--dim=4", "--buckets=99", "-o", "b.vec"],
    "dask": ["corpus", "text", "text.txt", "-o", "c.txt", "--scheduler=tcp://127.0.0.1:1"],
}


@pytest.fixture(autouse=True)
def inputs():
    write_corpus("corpus", (("train", 4), ("dev", 2)))
    write_vectors("a.vec")
    write("text.txt", "the cough and the fever\n" * 50)


def run_with(installed, *arguments):
    hidden = set().union(*MODULES.values()) - installed
    code = f"import sys; sys.modules.update(dict.fromkeys({hidden})); import srsadapt.cli; srsadapt.cli.main()"
    return subprocess.run([sys.executable, "-c", code, *arguments], capture_output=True, text=True)


def test_the_demo_needs_none():
    assert run_with(set(), "demo").returncode == 0


def test_the_package_can_be_looked_through_with_none():
    code = (
        "import inspect, sys; sys.modules['torch'] = None; import srsadapt; print(dict(inspect.getmembers(srsadapt)))"
    )
    assert "'train_tagger'" in subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout


@pytest.mark.parametrize("name", COMMANDS)
def test_a_missing_one_is_named(name):
    done = run_with(set(), *COMMANDS[name])
    assert done.returncode == 1 and f'pip install ".[{name}]"' in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize("name", ["ner", "hf", "fasttext"])
def test_each_alone(name):
    for module in MODULES[name]:
        extra(module)
    model = f"hf:{hub_model('sentence-transformers/all-MiniLM-L6-v2')}" if name == "hf" else ""
    done = run_with(MODULES[name], *(part.replace("hf:model", model) for part in COMMANDS[name]))
    assert done.returncode == 0, done.stderr


def test_dask_alone():
    with extra("distributed").LocalCluster(n_workers=1, dashboard_address=None, host="127.0.0.1") as cluster:
        done = run_with(MODULES["dask"], *COMMANDS["dask"][:-1], f"--scheduler={cluster.scheduler_address}")
    assert done.returncode == 0, done.stderr
