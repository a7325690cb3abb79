"""UTS and Wikidata, against stand-ins on loopback."""

import json
import logging
import re
import time

import pytest
from support import Clinic, snapshot
from werkzeug import Response

import srsadapt
from srsadapt import SourceError, files
from srsadapt.languages import language
from srsadapt.terminology import Name, Query, open_terminologies

KEY = "0000-secret-1111"


def reply(body, status=200):
    return Response(json.dumps(body), status, content_type="application/json")


class FakeUts:
    def __init__(self):
        self.times, self.fault = [], None
        self.concepts = {
            "C9000001": (
                "T184",
                [("ENG", "Fever", "PT"), *(("SPA", f"otra {n}", "SY") for n in range(60)), ("SPA", "fiebre", "PT")],
            ),
            "C9000012": ("T184", [("ENG", "Cough", "PT"), ("SPA", "tos", "PT")]),
            "C9000004": ("T047", [("ENG", "Ataxia", "PT")]),
            "C9000005": ("T121", [("ENG", "metamizole", "IN"), ("SPA", "metamizol", "PT")]),
            "C9000055": ("T121", [("ENG", "Febrex", "BN")]),
        }

    def __call__(self, request):
        self.times.append(time.monotonic())
        if request.args.get("apiKey") != KEY:
            return reply({"name": "UnauthorizedError", "status": 401, "message": request.url}, 401)
        if self.fault and (response := self.fault(request)):
            return response
        if "/search/" in request.path:
            text = request.args["string"].lower()
            hits = [{"ui": cui} for cui, (_, atoms) in self.concepts.items() if atoms[0][1].lower() == text]
            return reply({"result": {"results": hits or [{"ui": "NONE", "name": "NO RESULTS"}]}})
        cui, _, part = request.path.partition("/CUI/")[2].partition("/")
        tui, atoms = self.concepts.get(cui, ("", []))
        if atoms and not part:
            types = [{"name": f"Type {tui}", "uri": f"x/semantic-network/2026AA/TUI/{tui}"}]
            links = {"atoms": f"x/content/2026AA/CUI/{cui}/atoms", "definitions": "NONE"}
            return reply({"result": {"name": atoms[0][1], "semanticTypes": types, "suppressible": False, **links}})
        found = [
            {
                "language": lat,
                "name": name,
                "termType": kind,
                "rootSource": "RXNORM",
                "suppressible": "false",
                "obsolete": "false",
            }
            for lat, name, kind in atoms
            if lat == request.args.get("language")
        ]
        page = int(request.args.get("pageNumber", 1))  # 25 a page, whatever size was asked for
        body = {"pageNumber": page, "pageCount": -(-len(found) // 25), "result": found[25 * page - 25 : 25 * page]}
        return reply(body) if found else reply({"status": 404}, 404)


@pytest.fixture
def uts(httpserver, monkeypatch):
    monkeypatch.setenv("SRSADAPT_UTS_URL", httpserver.url_for("/rest"))
    monkeypatch.setenv("UMLS_API_KEY", KEY)
    httpserver.expect_request(re.compile("/rest/.*")).respond_with_handler(fake := FakeUts())
    return fake


def test_uts_pages_follows_a_merge_finds_brands_keeps_its_rate_and_caches(uts, tmp_path, caplog):
    caplog.set_level(logging.DEBUG, "urllib3")
    clinic = Clinic(tmp_path)
    assert not clinic.translate(terminologies=()).failures  # the default, as the key is set
    assert [clinic.outcome(term) for term in ("fever", "cough")] == [("validated", "fiebre"), ("validated", "tos")]
    assert "UMLS 2026AA" in clinic.terms()["fever"].reason and clinic.terms()["ataxia"].type == "disease"
    assert (clinic.terms()["febrex"].status, clinic.terms()["febrex"].generic) == ("brand", "metamizol")
    calls = sorted(uts.times)
    assert len(calls) > 21 and calls[-1] - calls[0] > (len(calls) - 2) / 20
    clinic.translate(terminologies=())
    assert len(uts.times) == len(calls)
    ours = [record.getMessage() for record in caplog.records if record.name.startswith("urllib3")]
    assert ours and KEY not in str((ours, snapshot(tmp_path), snapshot(files.cache_folder())))


def test_a_wrong_key_is_a_clear_error_without_the_key(uts, tmp_path, monkeypatch):
    monkeypatch.setenv("UMLS_API_KEY", "wrong-secret")
    (failure,) = Clinic(tmp_path).translate(terminologies="uts").failures
    assert "401; check the key" in failure.problem and "secret" not in repr(failure)


def test_a_failed_look_up_is_unchecked_and_is_tried_again(uts, tmp_path):
    clinic = Clinic(tmp_path)
    uts.fault = lambda request: "C9000001/atoms" in request.path and Response(status=500)
    assert clinic.translate(terminologies="uts").status.unchecked == 1
    assert (clinic.terms()["fever"].unchecked, clinic.outcome("cough")[0]) == ("uts", "validated")
    faults = [Response(status=429, headers={"Retry-After": "0"})]
    uts.fault = lambda _: faults and faults.pop()
    assert not clinic.translate(terminologies="uts").failures
    assert clinic.outcome("fever") == ("validated", "fiebre")


def test_an_outage_does_not_undo_what_was_settled(uts, tmp_path, monkeypatch):
    clinic = Clinic(tmp_path)
    clinic.translate(terminologies="uts")
    monkeypatch.setenv("SRSADAPT_CACHE", str(tmp_path / "expired"))
    uts.fault = lambda _: reply({"unexpected": True})
    assert clinic.translate(terminologies="uts").failures
    assert [clinic.outcome(term)[0] for term in ("fever", "febrex")] == ["validated", "brand"]


def test_wikidata(httpserver, monkeypatch):
    def binding(role, name, tag=None):
        value = {"value": name} | ({"xml:lang": tag} if tag else {})
        return {"cui": {"value": "C9000005"}, "item": {"value": "Q1"}, "role": {"value": role}, "name": value}

    def look_up():
        (wikidata,) = open_terminologies(["wikidata"], language("es"))
        return dict(wikidata.look_up([Query("C9000005", "metamizole"), Query("C9000006", "x"), Query("", '"} DROP')]))

    monkeypatch.setenv("SRSADAPT_WIKIDATA_URL", httpserver.url_for("/sparql"))
    rows = [binding("label", "metamizole", "en"), binding("label", "metamizol", "es"), binding("drug", "DB1")]
    rows += [binding("alias", "Febrex", "en"), binding("alias", "Febrex", "es"), binding("alias", "dipyrone", "mul")]
    httpserver.expect_oneshot_request("/sparql").respond_with_data("", 429, {"Retry-After": "0"})
    httpserver.expect_oneshot_request("/sparql").respond_with_data('{"results": {"bindings": [{"cu')
    httpserver.expect_oneshot_request("/sparql", method="POST").respond_with_json({"results": {"bindings": rows}})
    with pytest.raises(SourceError, match="cut short"):
        look_up()
    found = look_up()
    (drug,), *others = (found[query] for query in sorted(found, key=lambda query: query.cui != "C9000005"))
    assert (drug.kind, [name for name in drug.names if not name.doubt], others) == (
        "drug",
        [Name("metamizol")],
        [[], []],
    )
    assert look_up() == found and "DROP" not in httpserver.log[-1][0].form["query"]


def test_wikidata_is_told_who_calls_and_is_asked_for_norwegian_as_nb(httpserver, monkeypatch):
    monkeypatch.setenv("SRSADAPT_WIKIDATA_URL", httpserver.url_for("/sparql"))
    monkeypatch.setenv("SRSADAPT_CONTACT", "team@example.org")
    httpserver.expect_request("/sparql").respond_with_data("", 403)
    pairs = [{"term1": "fever", "term2": "cough", "score": 1, "cui1": "C9000001", "cui2": "C9000002"}]
    (failure,) = srsadapt.translate("no", datasets=pairs, translators="none", terminologies="wikidata").failures
    assert "SRSADAPT_CONTACT" in failure.problem and "key" not in failure.problem
    request = httpserver.log[0][0]
    assert "(team@example.org)" in request.headers["User-Agent"] and '"nb"' in request.form["query"]
