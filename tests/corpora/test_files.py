import bz2
import gzip
import json
import lzma
import zipfile
from pathlib import Path
from xml.etree import ElementTree
from xml.sax.saxutils import escape

import numpy as np
import pytest
from support import cli, write

import srsadapt
from srsadapt.corpora import jobs, wikitext, xml
from srsadapt.corpora.seen import Seen
from srsadapt.text import Tokenizer


def build(source, inputs, **options):
    """The corpus's lines, after checking that its counts add up."""
    corpus = srsadapt.build_corpus(source, inputs, "corpus.txt", **{"workers": 1} | options)
    lines = corpus.path.read_text("utf-8").splitlines()
    for tally in (corpus.documents, corpus.sentences, corpus.tokens):
        assert 2 * tally["in"] == sum(tally.values()) and min(tally.values()) >= 0
    assert (corpus.sentences["out"], corpus.tokens["out"]) == (len(lines), len(" ".join(lines).split()))
    build.last = corpus
    return lines


def article(pmid, abstract, more=""):
    citation = (
        f"<PMID>{pmid}</PMID><Article><Abstract><AbstractText>{abstract}</AbstractText></Abstract></Article>{more}"
    )
    return f"<PubmedArticle><MedlineCitation>{citation}</MedlineCitation></PubmedArticle>\n"


def article_set(*records, doctype=""):
    return f'<?xml version="1.0"?>{doctype}<PubmedArticleSet>{"".join(records)}</PubmedArticleSet>'.encode()


@pytest.fixture(params=[200, 1 << 21])
def any_piece_size(request, monkeypatch):
    monkeypatch.setattr(xml, "_PIECE_BYTES", request.param)


def test_the_tokeniser_keeps_names_whole_and_leaves_its_own_output_alone():
    tokens = Tokenizer()("5-Fluorouracil, IL-2 (β-bloqueante); CD4+ na\u0301usea 2,4-D: 0.5 mg/kg a+b.")
    assert tokens == ["5-fluorouracil", "il-2", "β-bloqueante", "cd4+", "náusea", "2,4-d", "0.5", "mg", "kg", "a", "b"]
    assert Tokenizer()(" ".join(tokens)) == tokens


def test_one_cleaning_path():
    text = (
        "<p>La <i>E. coli</i> causa diarrea en los niños (p<0.05 y n>3).</p><p>El H<sub>2</sub>O "
        "&amp;eacute;xito de la terapia</p>\n"
        "The patients were all given the same treatment for two weeks. Results.\n\n"
        "Se le trata con quinolonas. Osteoporosis. SE LE TRATA con quinolonas https://example.org/x\n"
    )
    assert build("text", write("notes/a.txt.gz", gzip.compress(text.encode("cp1252"))).parent, lang="es") == [
        "la e coli causa diarrea en los niños p 0.05 y n 3",
        "el h2o éxito de la terapia",
        "se le trata con quinolonas",
        "osteoporosis",
    ]
    assert build.last.sentences == {"in": 7, "language": 2, "duplicate": 1, "out": 4}
    manifest = json.loads(Path("corpus.txt.manifest.json").read_text())
    assert (manifest["settings"]["lang"], manifest["tokenizer"], manifest["documents"]["language"]) == (
        "es",
        {"lowercase": True, "lang": "es", "segment": True, "plain_case": False},
        1,
    )


def test_the_duplicate_table_equals_a_set():
    chance, seen, known = np.random.default_rng(0), Seen(), set()
    for size in chance.integers(0, 200, 100):
        batch = chance.integers(0, 5000, size).astype(np.uint64)
        assert seen.add(batch).tolist() == [not (value in known or known.add(value)) for value in batch.tolist()]


def test_phrases_and_a_benchmarks_terms_as_single_tokens():
    filler = "\n".join(f"a{n} b{n} c{n}" for n in range(500))
    text = write("t.txt", filler + "".join(f"\nx{n} Heart Failure y{n}" for n in range(12)) + "\nacute chest pain")
    assert build("text", text, phrases=True)[500] == "x0 heart_failure y0"
    pairs = write("p.csv", "chest pain,heart failure,1\nacute chest pain,heart failure,2\n")
    assert build("text", text, keep_terms=pairs, keep_case=True)[-2:] == ["x11 Heart_Failure y11", "acute_chest_pain"]
    stats = srsadapt.corpus_stats("corpus.txt", pairs, min_count=1)
    assert (stats.lines, stats.tokens, stats.coverage[0].pairs_covered) == (513, 1537, 1)
    assert stats.coverage[0].missing_words == {"chest": 1, "pain": 1}


def test_pubmed_the_last_version_wins_and_deletions_apply(any_piece_size):
    sections = (
        'Giving <i>aspirin</i> with CO<sub>2</sub> helps.</AbstractText><AbstractText Label="RESULTS">It was safe.'
    )
    link = (
        "<CommentsCorrectionsList><CommentsCorrections><PMID>1</PMID></CommentsCorrections></CommentsCorrectionsList>"
    )
    baseline = [article(1, sections), article(2, "The old text."), article(3, "The deleted text."), article(4, "")]
    update = [article(2, "The new text.", link), "<DeleteCitation><PMID>3</PMID><PMID>99</PMID></DeleteCitation>"]
    paths = [write(f"pubmed26n000{n}.xml.gz", gzip.compress(article_set(*r))) for n, r in ((2, update), (1, baseline))]
    assert build("pubmed", paths) == ["giving aspirin with co2 helps", "it was safe", "the new text"]
    assert build.last.documents.items() >= {"in": 5, "replaced": 1, "deleted": 1, "no_text": 1, "out": 2}.items()
    assert build("pubmed", paths, keywords=["Aspir"]) == ["giving aspirin with co2 helps", "it was safe"]


def test_other_languages_in_xml_and_in_medline_text():
    other = '<OtherAbstract Language="spa"><AbstractText>La fiebre bajó pronto.</AbstractText></OtherAbstract>'
    medline = (
        "\r\nPMID- 7\r\nTI  - [The title].\r\nAB  - The fever fell\r\n      soon.\r\nOAB - Publisher: La "
        "tos siguió.\r\nOABL- spa\r\n"
    )
    paths = [write("a.xml", article_set(article(1, "The cough stayed.", other))), write("b.nbib", medline)]
    assert build("pubmed", paths, lang="es") == ["la fiebre bajó pronto", "la tos siguió"]
    assert build("pubmed", paths) == ["the cough stayed", "the title", "the fever fell soon"]


def test_entities_are_never_expanded_or_fetched(httpserver, tmp_path):
    secret, dtd = write(tmp_path / "secret.txt", "hidden"), write(tmp_path / "x.dtd", "this would not parse <")
    entities = (
        f'<!ENTITY a SYSTEM "{secret.as_uri()}"><!ENTITY b SYSTEM "{httpserver.url_for("/")}"><!ENTITY c "hidden">'
    )
    data = article_set(
        article(1, "The &a; drug &b; works &c; well."), doctype=f'<!DOCTYPE x SYSTEM "{dtd.as_uri()}" [{entities}]>'
    )
    assert build("pubmed", write("a.xml", data)) == ["the drug works well"] and not httpserver.log


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-40], lambda data: gzip.compress(data)[:-20], lambda data: b"<html/>"]
)
def test_a_broken_file_is_named_and_stops_the_run_or_is_left_out_whole(damage, any_piece_size):
    write("in/good.xml", article_set(article(1, "The good text.")))
    write("in/worse.xml", damage(article_set(*(article(n, f"The text number {n}.") for n in range(1, 9)))))
    with pytest.raises(srsadapt.InputError, match=r"(?s)worse.xml.*--skip-bad"):
        build("pubmed", "in")
    assert [path.name for path in Path().iterdir()] == ["in"]
    assert build("pubmed", "in", skip_bad=True) == ["the good text"] and "worse.xml" in build.last.skipped[0]


def test_an_input_is_never_the_output():
    write("in/a.txt", "Some text.")
    for inputs, problem in (("in", "is no corpus"), ("in/a.txt", "an input of this command")):
        with pytest.raises(srsadapt.InputError, match=problem):
            srsadapt.build_corpus("text", inputs, "in/a.txt")


@pytest.mark.parametrize("files", [3, 40])
def test_any_number_of_workers_gives_the_same_bytes(files, monkeypatch):
    monkeypatch.setattr(jobs, "_JOB_BYTES", 100)
    for n in range(files):
        write(f"in/{n:02}.txt", "".join(f"Sentence {n * k % 50} here. Another {k}.\n" for k in range(30)))
    one, two = (srsadapt.build_corpus("text", "in", f"{n}.txt.gz", workers=n).path.read_bytes() for n in (1, 2))
    assert one == two and gzip.decompress(one).startswith(b"sentence 0 here\nanother 0\nanother 1\n")


def test_drugbank_reads_five_direct_fields_and_writes_lists_that_translate_takes():
    drug = """<drug><drugbank-id primary="true">DB1</drugbank-id><name>Metamizole</name>
    <description>It lowers the fever [A12,L3] through H&lt;sub&gt;2&lt;/sub&gt;.&#13;</description><indication/>
    <metabolism>The liver breaks it down.</metabolism><synonyms><synonym>Dipyrone</synonym></synonyms>
    <pathways><pathway><drugs><drug><name>Stub</name></drug></drugs></pathway></pathways>
    <drug-interactions><drug-interaction>
    <description>The risk is increased.</description></drug-interaction></drug-interactions>
    <products><product><name>Dipyrone</name></product><product><name>Metamizole Sodium</name></product></products>
    <international-brands><international-brand><name>Febrex</name></international-brand></international-brands>
    <toxicity>It can harm the marrow.</toxicity></drug>"""
    with zipfile.ZipFile("drugbank.zip", "w") as archive:
        archive.writestr("full database.xml", f'<drugbank xmlns="http://www.drugbank.ca">{drug}</drugbank>')
    assert build("drugbank", "drugbank.zip") == ["it lowers the fever through h2", "it can harm the marrow"]
    drugs, brands = build.last.also_written
    assert (drugs.read_text(), brands.read_text()) == ("Metamizole\n", "brand\tingredient\nFebrex\tmetamizole\n")
    result = srsadapt.translate(
        "es", datasets=write("p.csv", "Febrex,fever,1\n"), translators="none", terminologies=brands
    )
    assert result.terms[0].status == "brand"


def test_jats_gives_the_wanted_languages_prose():
    jats = """<article xml:lang="en"><front><article-meta>
    <title-group><article-title>The title</article-title></title-group>
    <trans-abstract xml:lang="es"><p>Este es el resumen.</p></trans-abstract></article-meta></front>
    <body><p>The fever<sup><xref ref-type="bibr">12</xref></sup> fell
    <italic>very</italic> <bold>soon</bold>:<list><list-item><p>In the children.</p></list-item></list></p>
    <table-wrap><p>The cell.</p></table-wrap></body>
    <back><ref-list><article-title>The cited work</article-title></ref-list></back>
    <sub-article xml:lang="es"><body><p>La fiebre bajó muy pronto.</p></body></sub-article></article>"""
    assert build("scielo", write("a.xml", jats), lang="es") == ["este es el resumen", "la fiebre bajó muy pronto"]
    assert build("scielo", "a.xml") == ["the title", "the fever fell very soon", "in the children"]


def test_a_multistream_dump_limited_to_a_category_tree_with_a_cycle(any_piece_size):
    def page(title, text, ns=0, more=""):
        return f"<page><title>{title}</title><ns>{ns}</ns>{more}<revision><text>{escape(text)}</text></revision></page>"

    markup = (
        "{{Box|a=b}}'''Fever''' is [[heat|hot]].<ref>Cited</ref>[[Plik:a.jpg|thumb|A [[cap]]tion]]\n{|\n|cell\n|}\n"
    )
    pages = [
        page("Fever", markup + "[[Kategoria:signs_and symptoms|F]]"),
        page("Pyrexia", "#REDIRECT [[Fever]] [[Kategoria:Medicine]]", more='<redirect title="Fever"/>'),
        page("Empty", ""),
        page("Rash", "Rash is red. [[Category:Skin]]"),
        page("Ball", "A ball is round. [[Kategoria:Sport]]"),
        page("Kategoria:Signs and symptoms", "[[Kategoria:Medicine]]", 14),
        page("Kategoria:Skin", "[[Kategoria:Signs and symptoms]]", 14),
        page("Kategoria:Medicine", "[[Kategoria:Skin]]", 14),
    ]
    streams = ['<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/"><siteinfo/>', *pages, "</mediawiki>"]
    dump = write("wiki.xml.bz2", b"".join(bz2.compress(stream.encode()) for stream in streams))
    assert build("wikipedia", dump) == ["fever is hot", "rash is red", "a ball is round"]
    assert build("wikipedia", dump, categories="Category:Medicine", depth=1) == ["fever is hot"]
    assert build("wikipedia", dump, categories="Medicine", depth=99) == ["fever is hot", "rash is red"]


def test_real_pubmed_files_hold_every_word_that_another_parser_finds(shared):
    path = shared / "formats/pubmed/pubmedsample18n0001.xml.gz"
    with gzip.open(path) as file:
        found = ElementTree.parse(file).iterfind(".//Article/Abstract/AbstractText")
    expected = {token for section in found for token in Tokenizer()("".join(section.itertext()))}
    ours = set(" ".join(build("pubmed", path, all_languages=True)).split())
    assert len(expected - ours) < len(expected) / 500  # web addresses


@pytest.mark.parametrize(
    ("source", "folder", "lang"),
    [
        ("pubmed", "pubmed", "en"),
        ("pubmed", "pubmed", "es"),
        ("drugbank", "drugbank", "en"),
        ("scielo", "jats", "es"),
        ("wikipedia", "mediawiki", "es"),
    ],
)
def test_real_files_from_the_command_line(source, folder, lang, shared):
    result = json.loads(
        cli("corpus", source, shared / "formats" / folder, "--lang", lang, "-o", "c.txt.xz", "--json").stdout
    )
    tokens = lzma.decompress(Path("c.txt.xz").read_bytes()).decode().split()
    ours, theirs = ("the", "los") if lang == "en" else ("los", "the")
    assert len(tokens) == result["tokens"]["out"] and tokens.count(ours) > 10 * tokens.count(theirs)
    assert "Coverage" in cli("corpus", "stats", "c.txt.xz").stdout


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("fever{{mdash}}high H{{sub|2}}O <li>a</li><li>b</li>", "fever high h2o a b"),
        ("a<ref name=x / > b <ref>never closed c<ref>cited</ref> d", "a b never closed c d"),
        ("an [[wikt:analgesic|analgesic]] for [[HLA-A*02:01]]\n[[Kategoria: Leki]]", "an analgesic for hla-a 02 01"),
        ("[[Tập tin:a.jpg|nhỏ|200px|cap]]10<sup>14</sup> m<sup>2</sup> dolor<sup>1,2</sup>", "10 14 m2 dolor 1,2"),
    ],
)
def test_wikitext_neither_glues_nor_loses_words(markup, expected):
    assert " ".join(Tokenizer()(wikitext.prose(markup, ()))) == expected


def test_wrapped_text_and_markup_that_spans_lines():
    text = write(
        "t.txt", "<style>\nbody { color: red }\n</style>R&D; was\ndone <td nowrap>well.\n\nA <style of life> too\n"
    )
    assert build("text", text, wrapped=True) == ["r d was done", "well", "a style of life too"]


def test_a_stray_byte_does_not_garble_a_whole_file():
    with pytest.raises(srsadapt.InputError, match="mixes encodings"):
        build("text", write("t.txt", b"caf\xe9\n" + "El niño tomó ácido.\n".encode() * 300))


def test_a_folder_gives_nothing_that_srsadapt_made_of_it():
    write("in/a.txt", "Some text.")
    for name in ("in/first.txt", "in/second.txt"):
        assert srsadapt.build_corpus("text", "in", name, keep_duplicates=True).tokens["out"] == 2
