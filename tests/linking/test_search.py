"""The search, against brute force and scikit-learn."""

import json
import random

import numpy as np
import pytest
from scipy.special import logsumexp
from support import cli, extra, read_rows, write, write_vec

import srsadapt
from srsadapt import InputError, ListedConcept
from srsadapt.linking import search, text_vectors
from srsadapt.linking.names import NameTable

CODES = {"R51": ["Headache", "head pain"], "R05": "Cough", "N20": ["Kidney stone", "renal calculus"]}
VECTORS = {"head": [1, 0, 0], "pain": [1, 1, 0], "cefalgia": [1, 0.4, 0], "cough": [0, 0, 1], "stone": [0, 1, 0]}


def first_ids(links):
    return [linked.candidates[0].id if linked.candidates else None for linked in links.terms]


@pytest.mark.parametrize("kind", ["words", "encoder", "streamed words", "streamed encoder", "no model"])
def test_the_search_is_exact(kind, monkeypatch):
    extra("sklearn")
    from sklearn.feature_extraction.text import TfidfVectorizer

    monkeypatch.setattr(search, "_NAMES_AT_ONCE", 150)
    monkeypatch.setattr(search, "_MENTIONS_AT_ONCE", 16)
    if "streamed" in kind:
        monkeypatch.setattr(search, "MOST_AT_ONCE", 300)
        monkeypatch.setattr(text_vectors, "MOST_AT_ONCE", 300)
    rng = random.Random(0)
    words = sorted({"".join(rng.choices("abcdeго", k=rng.randint(2, 7))) for _ in range(500)})
    names = sorted({" ".join(rng.sample(words, rng.randint(1, 4))) for _ in range(1_000)})
    mentions = [" ".join(rng.sample(names[n].split() + names[n + 1].split(), 2)) for n in range(50)]
    owners = np.array([rng.randrange(300) for _ in names])
    terminology = {str(owner): [names[row] for row in np.flatnonzero(owners == owner)] for owner in set(owners)}
    word_model = srsadapt.load_model(dict(zip(words, np.random.default_rng(0).normal(size=(500, 8)), strict=False)))

    tfidf = TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 3)).fit(names)
    expected = (tfidf.transform(mentions) @ tfidf.transform(names).T).toarray()
    model = None
    if kind != "no model":
        model = word_model if "words" in kind else word_model.embed
        cosines = srsadapt.vectors.unit(word_model.embed(mentions)) @ srsadapt.vectors.unit(word_model.embed(names)).T
        expected = search.NGRAM_SHARE * expected + (1 - search.NGRAM_SHARE) * cosines

    table = NameTable()
    for concept in srsadapt.list_concepts(terminology):
        table.add_concept(concept, concept.all_names())
    searcher, shares = search.NameSearch(table), [search.NGRAM_SHARE if model else 1]
    model = model and srsadapt.load_model(model)
    searcher.rank(["a first call, whose vectors of the names may be kept"], model, shares, 7)
    (ranking,) = searcher.rank(mentions, model, shares, 7)
    for row, scores in enumerate(expected):
        by_concept = [scores[owners == int(identifier)] for identifier in table.ids]
        best = [score for score in sorted(map(max, by_concept), reverse=True)[:7] if score]
        found = [concept for concept in ranking.concepts[row] if concept >= 0]
        assert len(set(found)) == len(best)
        assert ranking.scores[row, : len(found)] == pytest.approx(best, abs=2e-4)
        assert [by_concept[concept].max() for concept in found] == pytest.approx(best, abs=2e-4)
        overall = [0.06 * logsumexp(10 * by_concept[concept]) + 0.4 * by_concept[concept].mean() for concept in found]
        assert ranking.overall[row, : len(found)] == pytest.approx(overall, abs=2e-4)


def test_a_model_finds_what_spelling_cannot():
    assert first_ids(srsadapt.link_terms(["cefalgia", "", "zzz"], CODES)) == [None, None, None]
    assert first_ids(srsadapt.link_terms(["cefalgia", "bad cefalgia", "zzz"], CODES, vectors=VECTORS)) == [
        "R51",
        "R51",
        None,
    ]


def test_a_phrase_that_the_model_has_whole_is_used_whole():
    vectors = VECTORS | {"renal_calculus": [0, -1, 0], "nephrolith": [0, -1, 0]}
    assert first_ids(srsadapt.link_terms("nephrolith", CODES, vectors=vectors)) == ["N20"]


@pytest.mark.parametrize(
    ("names", "term"),
    [
        (["偏头痛", "高血压", "低血糖"], "左侧偏头疼"),
        (["головная боль", "кашель", "боль в спине"], "ГОЛОВНЫЕ БОЛИ"),
        (["편두통", "고혈압", "당뇨병"], "두통"),
        (["صداع نصفي", "سعال", "حمى"], "الصداع"),
        (["सिरदर्द", "खांसी", "बुखार"], "सिर दर्द"),
        (["Rh- blood", "Rh+ blood"], "blood Rh-"),
        (["right to left shunt", "left to right shunt"], "Right-to-left shunt"),
    ],
)
def test_any_script_signs_and_word_order(names, term):
    for ordered in (names, names[::-1]):
        assert first_ids(srsadapt.link_terms(term, {name: name for name in ordered}, top=1)) == [names[0]]


@pytest.mark.parametrize(("lang", "term"), [("ru", "гидронефроз"), ("el", "υδρονέφρωση"), ("es", "hidronefrosis")])
def test_a_cognate_finds_its_english_name(lang, term):
    names = {"N13": "Hydronephrosis", "L74": "Anhidrosis", "N04": "Necrosis"}
    assert first_ids(srsadapt.link_terms(term, names, lang=lang)) == ["N13"]


def test_a_users_own_terminology_in_their_language():
    class Formulary:
        def list_concepts(self, langs):
            assert [lang.tag for lang in langs] == ["es"]
            yield ListedConcept("1", {"en": ["ibuprofen"], "es": ["ibuprofeno"]}, brands=["Dolofen"])

    (found,) = srsadapt.link_terms("dolofen", Formulary(), lang="es").terms[0].candidates
    assert found == srsadapt.Candidate("1", "ibuprofeno", 1.0, "Dolofen")


def test_the_command_and_its_output_file():
    write("codes.csv", "code;description\nR51;Headache\nR51;head pain\nR05;=Cough\n")
    write("terms.txt", "coughs\nzzz\n")
    command = ["link", "terms", "cefalgia", "--file", "terms.txt", "--terminology", "codes.csv", "--top", 1]
    printed = json.loads(cli(*command, "--vectors", write_vec("model.vec", VECTORS), "--json", "-o", "a.csv").stdout)
    assert [linked["term"] for linked in printed["terms"]] == ["cefalgia", "coughs", "zzz"]
    assert [(row["id"], row["name"]) for row in read_rows("a.csv")] == [
        ("R51", "Headache"),
        ("R05", "'=Cough"),
        ("", ""),
    ]

    srsadapt.link_terms("cough", "codes.csv", output="a.csv")
    write("a.csv", "my notes")
    for output, why in (("a.csv", "is kept"), ("codes.csv", "is an input"), ("a.xlsx", "ends in")):
        with pytest.raises(InputError, match=why):
            srsadapt.link_terms("cough", "codes.csv", output=output)
    srsadapt.link_terms("cough", "codes.csv", output="a.csv", force=True)
    assert read_rows("a.csv")[0]["id"] == "R05"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.txt", "# бедра, слева\nболь, острая\nболь, острая\n".encode("cp1251")),
        ("terms.csv", "Patient;Mention\n1;# бедра, слева\n2;боль, острая\n3;боль, острая\n"),
    ],
)
def test_a_file_gives_every_term_in_its_place(name, content):
    write("codes.tsv", "id\tname\nR52\tболь\n")
    printed = cli("link", "terms", write(name, content), "--terminology", "codes.tsv", "--lang", "ru", "--json").stdout
    terms = [linked["term"] for linked in json.loads(printed)["terms"]]
    assert terms == ["# бедра, слева", "боль, острая", "боль, острая"]


@pytest.mark.parametrize(
    ("terms", "terminologies", "why"),
    [
        ([], CODES, "Give some terms"),
        (["cough", float("nan")], CODES, "Term 2 is nan"),
        ("cough", [], "--terminology"),
        ("cough", "none", "no name"),
        ("cough", "wikidata", "cannot be listed"),
        ("cough", object(), "list_concepts"),
    ],
)
def test_refusals(terms, terminologies, why):
    with pytest.raises(InputError, match=why):
        srsadapt.link_terms(terms, terminologies)
