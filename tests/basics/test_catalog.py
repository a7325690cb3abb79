import hashlib
from dataclasses import replace

import pytest
from support import cli, write

import srsadapt
from srsadapt import catalog, files
from srsadapt.pairs import load_pairs

CONTENT = b"term1,term2,score\na,b,1\n"
ENTRY = catalog.CatalogEntry("toy", "pairs", "Toy", "CC0", "", "toy.csv", hashlib.sha256(CONTENT).hexdigest())


def test_addresses_are_tried_in_turn_and_the_file_is_cached(httpserver):
    httpserver.expect_request("/changed").respond_with_data("other bytes")
    httpserver.expect_request("/gone").respond_with_data("", 404)
    httpserver.expect_request("/pinned").respond_with_data(CONTENT)
    entry = replace(ENTRY, urls=tuple(map(httpserver.url_for, ("/changed", "/gone", "/pinned"))))
    assert catalog.fetch(entry).read_bytes() == catalog.fetch(entry).read_bytes() == CONTENT
    assert len(httpserver.log) == 3


def test_wrong_bytes_are_never_kept(httpserver):
    httpserver.expect_request("/changed").respond_with_data("other bytes")
    with pytest.raises(srsadapt.SourceError, match="another SHA-256"):
        catalog.fetch(replace(ENTRY, urls=(httpserver.url_for("/changed"),)))
    assert not list((files.cache_folder() / "files").iterdir())


def test_the_mirror_comes_first_at_any_depth(tmp_path, monkeypatch, httpserver):
    write(tmp_path / "a" / "toy.csv", "an altered copy")
    good = write(tmp_path / "b" / "c" / "toy.csv", CONTENT)
    monkeypatch.setenv("SRSADAPT_MIRROR", str(tmp_path))
    assert catalog.fetch(replace(ENTRY, urls=(httpserver.url_for("/pinned"),))) == good
    assert not httpserver.log


def test_with_no_network_it_says_what_to_fetch_and_changes_nothing(tmp_path):
    message = cli("--workspace", tmp_path, "translate", "--lang", "es", expect=1).stderr
    for part in ("UMNSRS_similarity.csv", "MayoSRS.csv", "https://", str(files.cache_folder()), "--dataset starter"):
        assert part in message
    assert not list(tmp_path.iterdir())


def test_a_mistyped_name_gets_the_nearest():
    with pytest.raises(srsadapt.InputError, match='Did you mean "mayosrs"'):
        load_pairs("mayosr")


@pytest.mark.parametrize("entry", catalog.entries().values(), ids=catalog.entries())
def test_every_entry_matches_the_real_file(entry, shared):
    assert entry.licence and entry.citation and all(catalog.fetch(part).is_file() for part in entry.parts)
    if entry.kind == "pairs":
        scores = [pair.score for pair in load_pairs(entry.name).pairs]
        assert len(scores) == entry.pairs
        assert entry.scale[0] <= min(scores) < max(scores) <= entry.scale[1]
