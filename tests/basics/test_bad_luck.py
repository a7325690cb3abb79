"""A full disk, a read-only folder, Ctrl-C and a poor locale, in the commands that write."""

import os
import resource
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from annotated import write_corpus, write_vectors
from support import COMMAND, cli, extra, program, snapshot, write

from srsadapt.executors import map_in_order

TEXT = "la fiebre y la tos seca.\n" * 20 + "".join(f"palabra{n} con otra{n % 50} más.\n" for n in range(2_000))
ASCII_ONLY = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}


def with_full_disk(room, *arguments):
    """No file may grow past `room` bytes."""

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": "1"}
    done = subprocess.run(
        [*COMMAND, *map(str, arguments)], capture_output=True, text=True, preexec_fn=limit, env=environment
    )
    assert done.returncode == 1 and "Traceback" not in done.stderr and "free space" in done.stderr, done.stderr
    return done.stderr


def test_a_full_disk_leaves_the_earlier_release_whole(clinic):
    clinic.settle()
    clinic.finalize()
    before = snapshot(clinic.release)
    clinic.decide({"redness": "exclude"})
    assert str(clinic.release) in with_full_disk(900, "--workspace", clinic.workspace, "finalize", "--lang", "es")
    assert snapshot(clinic.release) == before


@pytest.mark.parametrize("room", [1_500, 5_000])
def test_a_full_disk_and_a_workbook(clinic, room):
    with_full_disk(room, "--workspace", clinic.workspace, "review", "export", "--lang", "es", "-o", "out/a.xlsx")
    assert snapshot("out") == {}


@pytest.mark.parametrize("command", [("corpus", "text"), ("train",)])
def test_a_full_disk_leaves_the_earlier_output(command):
    write("out/made.txt", "earlier")
    assert "Error: out" in with_full_disk(5_000, *command, write("text.txt", TEXT), "-o", "out/made.txt", "--force")
    assert snapshot("out") == {"made.txt": b"earlier"}


def test_a_full_disk_and_a_tagger():
    extra("torch")
    with_full_disk(50_000, "ner", "train", write_corpus("c"), "--vectors", write_vectors("a.vec"), "-o", "out")
    assert snapshot("out") == {}


@pytest.mark.parametrize("command", [("corpus", "text"), ("train",)])
def test_a_read_only_folder(command):
    Path("locked").mkdir(0o555)
    as_user = [program("setpriv"), "--bounding-set=-dac_override", "--inh-caps=-all"] if os.geteuid() == 0 else []
    arguments = [*as_user, *COMMAND, *command, write("text.txt", TEXT), "-o", "locked/made.txt"]
    done = subprocess.run(arguments, capture_output=True, text=True)
    assert done.returncode == 1 and done.stderr.startswith("Error: locked: Permission denied")


def test_kernels_compile_with_nowhere_to_keep_them():
    code = "from srsadapt.compiling import compiled; print(compiled()(lambda n: 2 * n)(21))"  # it has no file either
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "42\n"


def test_a_failing_job_ends_the_others_while_they_send_large_results():
    for _ in range(8):
        with pytest.raises(ValueError, match="negative"):
            list(map_in_order(bytes, [8_000_000] * 3 + [-1] + [8_000_000] * 9, workers=2))


def test_ctrl_c_does_not_wait_for_the_workers():
    extra("torch")
    options = ["--vectors", write_vectors("a.vec"), "--epochs=100000", "--patience=100000", "--workers=2"]
    with subprocess.Popen(
        [*COMMAND, "ner", "compare", write_corpus("c"), *options],
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
    ) as process:
        try:
            next(line for line in process.stderr if "epoch 2" in line)
            workers = psutil.Process(process.pid).children()
            os.killpg(process.pid, signal.SIGINT)
            assert "Traceback" not in process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode == 130 and len(workers) == 2 and not psutil.wait_procs(workers, 10)[1]


def test_ctrl_c_in_training_leaves_no_model_and_a_run_that_resumes():
    command = ["train", write("text.txt", TEXT), "-o", "model.vec", "--dim=10", "--epochs=1500", "--sample=0"]
    with subprocess.Popen([*COMMAND, *command], stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and len(list(Path().glob("model.vec.checkpoint/*"))) < 2:
            time.sleep(0.005)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130 and not Path("model.vec").exists()
    assert "Resuming" in cli(*command).stderr


def test_accents_in_names_under_an_ascii_locale(clinic):
    cli("corpus", "text", write("año 1/texto é.txt", TEXT).parent, "-o", "año 2.txt", **ASCII_ONLY)
    cli("train", "año 2.txt", "-o", "modèle 1.vec", "--dim=5", **ASCII_ONLY)
    assert "año 2.txt" in Path("modèle 1.vec.manifest.json").read_text("utf-8")
    sheet = clinic.export()
    write(sheet, "id,decision,correction\n" + f"{clinic.terms()['redness'].id},accept,\n")
    cli("--workspace", clinic.workspace, "review", "import", sheet, "--lang=es", "--reviewer=Revisión 1", **ASCII_ONLY)
    assert "Revisión 1" in cli("--workspace", clinic.workspace, "review", "history", "--lang=es").stdout


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_file_name_in_another_encoding():
    cli("corpus", "text", write(os.fsdecode(b"a\xf1o.txt"), TEXT), "-o", "corpus.txt")
    assert cli("corpus", "stats", "corpus.txt", "--dataset", "starter").stdout
