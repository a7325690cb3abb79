"""Words in every script. The sentences are model-written."""

import json
from pathlib import Path

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st
from icu4py.breakers import WordBreaker
from support import Clinic, write

import srsadapt
from srsadapt import text
from srsadapt.annotated.documents import AnnotatedDocument
from srsadapt.manifests import manifest_path, tokenizer_of
from srsadapt.ner.tokens import Segmentation, tokenize
from srsadapt.text import Tokenizer
from srsadapt.training.tokens import corpus_files, count_tokens

MIXED = st.text("高血压患者のがアスピリンーｱﾟผู้ป่วยเป็นไข้ជំងឺ𠮷aİI１5.-+_ ，。\u3099")


def lines_of(content, **options):
    return (
        srsadapt.build_corpus("text", write("in.txt", content), "c.txt", **options).path.read_text("utf-8").splitlines()
    )


def words_in(path, **options):
    return count_tokens(*corpus_files(path, None, **options)).words[1:]


@pytest.mark.parametrize(
    "sentence", ["患者因高血压入院", "心筋梗塞の予防に用いる", "ผู้ป่วยเป็นไข้", "ຄົນເຈັບເປັນພະຍາດ", "អ្នកជំងឺមានជំងឺ", "လူနာသည်ရှိသည်"]
)
def test_a_corpus_training_and_the_tagger_all_cut_as_icu_does(sentence):
    words = list(WordBreaker(sentence, "und"))
    assert len(words) > 2 and lines_of(sentence) == [" ".join(words)]
    assert words_in("in.txt") == words_in("c.txt") == list(dict.fromkeys(words))
    assert tokenize(AnnotatedDocument("", sentence), Segmentation.WORDS).words == words


def test_other_scripts_inside_an_unspaced_one():
    tokens = Tokenizer()("CD4+细胞和IL-2，血压120，2天后 高血压_患者 ｱｽﾋﾟﾘﾝとイブプロフェン０．５ｍｇ")
    assert " ".join(tokens) == "cd4+ 细胞 和 il-2 血压 120 2 天后 高血压_患者 アスピリン と イブプロフェン 0.5mg"


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MIXED)
def test_a_corpus_that_is_read_again_keeps_its_tokens(sample):
    tokens = Tokenizer(lang="tr")(sample)
    assert Tokenizer(lang="tr")(" ".join(tokens)) == tokens


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MIXED | st.text("aé1_-. \nAβ²µ\xa0…"), st.sampled_from(Segmentation))
def test_a_taggers_tokens_keep_their_offsets_and_lose_no_character(sample, segmentation):
    found = tokenize(AnnotatedDocument("", sample), segmentation)
    assert [sample[start:end] for start, end in zip(found.starts, found.ends, strict=True)] == found.words
    assert "".join(found.words) == "".join(sample.split())


def test_the_quick_pattern_is_used_only_where_it_agrees_with_the_full_one():
    for character in map(chr, range(0x3000)):
        if not text.BEYOND_LATIN.search(character):
            assert bool(Tokenizer(lowercase=False)(f"é {character}")[1:]) == bool(regex.match(r"\w", character))


def test_a_format_1_taggers_text_is_cut_as_it_was():
    found = tokenize(AnnotatedDocument("", "Am 3. Tag 高血压"), Segmentation.CHARACTERS)
    assert (found.words, found.sentences) == (["Am", "3", ".", "Tag", "高", "血", "压"], [(0, 3), (3, 7)])
    assert tokenize(AnnotatedDocument("", "Am 3. Tag 高血压"), Segmentation.WORDS).sentences == [(0, 5)]


def test_case_follows_the_language_and_stored_ids_do_not():
    assert text.lower("İshal Isırık I\u0307laç", "tr-TR") == "ishal ısırık ilaç"
    assert text.lower("İshal Insulin Maße ΝΟΣΟΣ") == "ishal insulin maße νοσος"
    assert (text.fold("Maße İ"), text.words("高血压患者"), text.slug("Isırık 高血压")) == (
        "masse i\u0307",
        ["高血压患者"],
        "isırık-高血压",
    )
    assert words_in(write("raw.txt", "Isırık ısırık"), lang="Turkish") == ["ısırık"]


def test_a_corpus_of_format_1_is_read_as_it_was_cut(caplog):
    path = write("old.txt", "患者因高血压入院 İshal\n")
    fields = {"format": 1, "bytes": path.stat().st_size, "source": "text", "tokenizer": {"lowercase": True}}
    write(manifest_path(path), json.dumps(fields))
    assert words_in(path) == ["患者因高血压入院", "i\u0307shal"] and "was not cut into words" in caplog.text
    assert words_in([path, write("raw.txt", "患者")])[:2] == ["患者", "因"]


def test_text_that_is_segmented_already_is_cut_no_further():
    assert lines_of("患者 服用 氟尿嘧啶", segmented=True) == ["患者 服用 氟尿嘧啶"]
    assert words_in("c.txt")[-1] == "氟尿嘧啶" and tokenizer_of(Path("c.txt"))("氟尿嘧啶") == ["氟尿嘧啶"]


def test_the_language_filter():
    japanese, chinese, thai = "熱が下がった。", "患者因高血压入院治疗。", "ผู้ป่วยเป็นไข้"
    content = "\n".join([japanese, "急性心筋梗塞", chinese, thai, "The fever fell on the third day."])
    assert lines_of(content, lang="ja") == [" ".join(Tokenizer()(line)) for line in (japanese, "急性心筋梗塞")]
    assert lines_of(content, lang="zh")[-1] == "患者 因 高血压 入院 治疗" and "が" not in Path("c.txt").read_text(
        "utf-8"
    )
    assert lines_of(content, lang="th") == ["ผู้ ป่วย เป็น ไข้"]


def test_keywords_wrapped_lines_addresses_and_terms():
    content = "患者因高血\n压入院\n\n给予Aspirin治疗\n\n见https://example.org/a患者\n\nİshal var"
    assert lines_of(content, wrapped=True, keywords=["高血压", "aspir", "ishal"]) == [
        "患者 因 高血压 入院",
        "给予 aspirin 治疗",
        "ishal var",
    ]
    assert lines_of(content, wrapped=True)[2] == "见 患者"
    pairs = write("p.csv", "term1,term2,score\n高血压患者,头痛,1\n")
    assert lines_of("高血压患者入院", keep_terms=pairs) == ["高血压_患者 入院"]


def test_a_traditional_chinese_article_is_found_by_its_region():
    article = write("a.xml", '<article xml:lang="zh-TW"><body><p>患者因高血壓入院治療。</p></body></article>')
    assert srsadapt.build_corpus("scielo", article, "c.txt", lang="zh-TW").sentences["out"] == 1


@pytest.mark.parametrize("datasets", [(), "ward"])
def test_a_corpus_finds_the_release_of_its_region(datasets, tmp_path):
    for lang, fever in (("pt", "pirexia"), ("pt-BR", "febre")):
        glossary = f"cui,language,name\nC9000001,pt,{fever}\nC9000002,pt,tosse\n"
        clinic = Clinic(
            tmp_path, translations=f"term,translation\nfever,{fever}\ncough,tosse\n", glossary=glossary, lang=lang
        )
        clinic.translate()
        clinic.finalize(draft=True)
    lines_of("febre tosse", lang="pt_br", all_languages=True)
    (coverage,) = srsadapt.corpus_stats("c.txt", datasets, min_count=1, workspace=clinic.workspace).coverage
    assert coverage.terms_covered == coverage.terms_total == 2
