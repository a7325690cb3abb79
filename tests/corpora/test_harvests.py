"""The harvests, against stand-ins on loopback."""

import gzip
import json
import re
import subprocess
import threading
import time
from pathlib import Path

import pytest
from support import COMMAND
from werkzeug import Response

import srsadapt
from srsadapt.corpora.harvests import articlemeta, eutilities, mediawiki


def lines_of(source, **options):
    corpus = srsadapt.build_corpus(source, (), "corpus.txt", all_languages=True, workers=1, **options)
    return corpus.path.read_text("utf-8").splitlines()


class FakePubMed:
    def __init__(self):
        self.pmids, self.calls, self.fault = [], [], lambda request: None

    def __call__(self, request):
        self.calls.append((time.monotonic(), request.form.get("id")))
        if fault := self.fault(request):
            return fault
        if "efetch" in request.path:
            record = (
                "<PubmedArticle><MedlineCitation><PMID>{0}</PMID><Article><ArticleTitle>Record "
                "{0}</ArticleTitle></Article></MedlineCitation></PubmedArticle>"
            )
            return Response(
                f"<PubmedArticleSet>{''.join(map(record.format, request.form['id'].split(',')))}</PubmedArticleSet>"
            )
        bounds = re.search(r"(\d+):(\d+)\[UID]", request.form["term"])
        hits = [str(pmid) for pmid in self.pmids if not bounds or int(bounds[1]) <= pmid <= int(bounds[2])]
        return Response(json.dumps({"esearchresult": {"count": str(len(hits)), "idlist": hits[::-1][:9999]}}))


@pytest.fixture
def pubmed(httpserver, monkeypatch):
    monkeypatch.setenv("SRSADAPT_EUTILS_URL", httpserver.url_for("/"))
    httpserver.expect_request(re.compile(".*fcgi")).respond_with_handler(fake := FakePubMed())
    return fake


@pytest.mark.parametrize("hits", [1, 10_001])
def test_every_record_once_past_the_cap(hits, pubmed, monkeypatch):
    monkeypatch.setattr(eutilities, "CALLS_PER_SECOND_WITH_KEY", 1000)
    monkeypatch.setenv("NCBI_API_KEY", "secret-key")
    pubmed.pmids = range(7, 7 + 3001 * hits, 3001)
    faults = [
        '{"error":"API rate limit exceeded","api-key":"secret-key"}',
        '{"esearchresult":{"ERROR":"a raw\nnewline"}}',
    ]
    pubmed.fault = lambda _: faults and Response(faults.pop())
    assert lines_of("pubmed", query="drug") == [f"record {pmid}" for pmid in pubmed.pmids]
    stored = [gzip.decompress(path.read_bytes()) for path in Path("corpus.txt.harvest").iterdir()]
    assert b"secret" not in b"".join(stored) + Path("corpus.txt.manifest.json").read_bytes()


def test_a_killed_harvest_keeps_its_rate_and_resumes_without_fetching_again(pubmed):
    pubmed.pmids, reached, released = range(1, 3001), threading.Event(), threading.Event()
    pubmed.fault = lambda request: (
        request.form.get("id", "").startswith("2501,") and (reached.set() or not released.wait(60))
    )
    process = subprocess.Popen([*COMMAND, "corpus", "pubmed", "--query", "drug", "-o", "corpus.txt"])
    assert reached.wait(60)
    while len(list(Path("corpus.txt.harvest").glob("[!.]*.xml.gz"))) < 5:
        time.sleep(0.05)
    process.kill()
    process.wait()
    released.set()
    assert not Path("corpus.txt").exists() and pubmed.calls[6][0] - pubmed.calls[0][0] > 5 / 3
    assert len(lines_of("pubmed", query="drug")) == 3000 and len(pubmed.calls) == 8


def test_a_reply_that_is_cut_short_is_never_stored(pubmed):
    pubmed.pmids, pubmed.fault = [1], lambda request: "efetch" in request.path and Response("<PubmedArticleSet><Pubm")
    with pytest.raises(srsadapt.SourceError, match=r"cut short.*run the same command"):
        lines_of("pubmed", query="drug")
    pubmed.fault = lambda _: None
    assert lines_of("pubmed", query="drug") == ["record 1"]


def test_scielo_takes_health_journals_pages_on_and_drops_repeats(httpserver, monkeypatch):
    def record(n):
        article = {
            "v12": [{"_": f"Título {n}", "l": "es"}, {"_": "Title", "l": "en"}],
            "v83": [{"l": "es"}, {"a": f"Ni&#241;o {n}"}],
        }
        return {
            "code": f"S{n}",
            "title": {"v100": [{"_": "Journal"}]},
            "article": article,
            "body": {"es": f"<p>Cuerpo\n{n}</p>", "en": "Body"},
        }

    def serve(request):
        if request.path.endswith("journal/"):
            return Response(
                json.dumps([{"v441": [{"_": "Health Sciences" if request.args["issn"] == "1" else "Engineering"}]}])
            )
        assert request.args.get("issn", "1") == "1"
        objects = [record(n) for n in (1, 2, 2, 3)] if "articles" in request.path else [{"code": "1"}, {"code": "2"}]
        start = int(request.args["offset"])
        return Response(json.dumps({"meta": {"total": len(objects)}, "objects": objects[start : start + 2]}))

    monkeypatch.setenv("SRSADAPT_SCIELO_URL", httpserver.url_for("/"))
    monkeypatch.setattr(articlemeta, "CALLS_PER_SECOND", 1000)
    httpserver.expect_request(re.compile(".*/$")).respond_with_handler(serve)
    expected = [f"{part} {n}" for n in (1, 2, 3) for part in ("título", "niño", "cuerpo")]
    assert lines_of("scielo", collections=["esp"], keep_duplicates=True) == expected


def test_a_crawl_finds_the_categories_in_the_language_pages_on_and_ends(httpserver, monkeypatch):
    tree = {
        "Categoría:Medicina": [1, "Categoría:Signos", 2],
        "Categoría:Signos": ["Categoría:Medicina", 3, "Categoría:Lejos"],
        "Categoría:Lejos": [4],
    }
    faults = [{"error": {"code": "maxlag"}}]

    def serve(request):
        assert "operator@example.org" in request.headers["User-Agent"] and request.args["maxlag"] == "5"
        if faults:
            return Response(json.dumps(faults.pop()), headers={"Retry-After": "0"})
        if request.path == "/en":
            reply = {
                "query": {"pages": [{"langlinks": [{"lang": "es", "title": "Categoría:Medicina"}]}, {"missing": True}]}
            }
        elif title := request.args.get("cmtitle"):
            at = int(request.args.get("cmcontinue", -1))  # the first page is empty, and more follow
            members = [
                {"ns": 0, "pageid": m} if isinstance(m, int) else {"ns": 14, "title": m}
                for m in tree[title][at : at + 1]
            ]
            reply = {"query": {"categorymembers": members}} | (
                {"continue": {"cmcontinue": at + 1}} if at + 1 < len(tree[title]) else {}
            )
        else:
            ids = request.args["pageids"].split("|")
            reply = {
                "query": {
                    "pages": [
                        {
                            "title": n,
                            "redirect": n == "2",
                            "revisions": [{"slots": {"main": {"content": f"[[Página]] {n}"}}}],
                        }
                        for n in ids
                    ]
                }
            }
        return Response(json.dumps(reply))

    monkeypatch.setenv("SRSADAPT_WIKIPEDIA_URL", httpserver.url_for("/") + "{lang}")
    monkeypatch.setattr(mediawiki, "CALLS_PER_SECOND", 1000)
    httpserver.expect_request(re.compile("/e[ns]")).respond_with_handler(serve)
    with pytest.raises(srsadapt.InputError, match="--contact"):
        lines_of("wikipedia", lang="es")
    assert lines_of("wikipedia", lang="es", depth=1, contact="operator@example.org") == ["página 1", "página 3"]
    assert lines_of("wikipedia", lang="es", depth=50, contact="operator@example.org")[-1] == "página 4"
