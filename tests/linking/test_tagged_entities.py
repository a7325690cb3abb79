"""`ner tag --link`"""

import json

from annotated import DRUGS, write_corpus, write_vectors
from support import cli, extra, write

import srsadapt

extra("torch")


def test_entities_get_their_concepts_as_json_and_as_brat():
    vectors = write_vectors("model.vec")
    srsadapt.train_tagger(write_corpus("corpus"), "tagger", vectors=vectors, hidden=16, rate=0.02, epochs=4, threads=1)
    write("codes.tsv", "id\tname\n" + "".join(f"X{number}\t{drug}\n" for number, drug in enumerate(DRUGS)))
    write("notes/a.txt", f"She was given {DRUGS[2]} today. We saw {DRUGS[4]}, then {DRUGS[6]}.")

    printed = cli("ner", "tag", "tagger", "notes", "--link", "--terminology", "codes.tsv", "--vectors", vectors).stdout
    entities = json.loads(printed)["entities"]
    assert [(entity["id"], entity["score"]) for entity in entities] == [("X2", 1), ("X4", 1), ("X6", 1)]
    assert "id" not in srsadapt.tag("tagger", "notes").to_frame()

    srsadapt.tag("tagger", "notes", output="brat", format="brat", linker=srsadapt.load_linker("codes.tsv"))
    read_back, _ = srsadapt.evaluate_linking("brat", None, "codes.tsv").results
    assert (read_back.mentions, read_back.accuracy_at_1) == (3, 1)
