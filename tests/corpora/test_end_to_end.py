"""From raw text to a score and to tagged text, in Chinese, Japanese, Thai and Turkish. The text is model-written."""

import random
from typing import NamedTuple

import pytest
from support import extra, write

import srsadapt


class Ward(NamedTuple):
    drugs: list[str]
    symptoms: list[str]
    drug_frames: list[str]
    symptom_frames: list[str]
    gap: str  # between sentences


WARDS = {
    "zh": Ward(
        ["阿司匹林", "胰岛素", "青霉素", "二甲双胍"],
        ["头痛", "发热", "咳嗽", "腹泻"],
        ["医生给予{}治疗。", "每天服用{}两次。"],
        ["患者昨晚出现{}症状。", "他因为严重{}入院。"],
        "",
    ),
    "ja": Ward(
        ["アスピリン", "インスリン", "ペニシリン", "アセトアミノフェン"],
        ["頭痛", "発熱", "下痢", "吐き気"],
        ["医師は{}を投与した。", "毎日{}を内服している。"],
        ["昨夜から{}が続いている。", "ひどい{}のため入院した。"],
        "",
    ),
    "th": Ward(
        ["แอสไพริน", "อินซูลิน", "มอร์ฟีน", "พาราเซตามอล"],
        ["ปวดหัว", "ท้องเสีย", "อาเจียน", "คลื่นไส้"],
        ["แพทย์สั่งยา{}ให้วันละสองครั้ง", "พยาบาลให้ยา{}หลังอาหารเช้า"],
        ["ผู้ป่วยมีอาการ{}ตั้งแต่เมื่อคืน", "เขามาโรงพยาบาลเพราะ{}มาก"],
        " ",
    ),
    # The text has these with a capital only at the start of a sentence.
    "tr": Ward(
        ["İnsülin", "İbuprofen", "Aspirin", "Morfin"],
        ["İshal", "Isırık", "Ateş", "Öksürük"],
        ["{} tedavisi doktor tarafından başlandı.", "{} günde iki kez verildi."],
        ["{} şikayeti ile hasta başvurdu.", "{} nedeniyle dün gece acile geldi."],
        " ",
    ),
}
TURKISH_AS_LISTED = {"İnsülin": "insülin", "İbuprofen": "ibuprofen", "İshal": "ishal", "Isırık": "ısırık"}


def note(ward, seed):
    """A text of six sentences, and the start and end of each drug in it."""
    rng, text, drugs = random.Random(seed), "", []
    for _ in range(6):
        is_drug = rng.random() < 0.5
        name = rng.choice(ward.drugs if is_drug else ward.symptoms)
        before, after = rng.choice(ward.drug_frames if is_drug else ward.symptom_frames).split("{}")
        if is_drug:
            drugs.append((len(text + before), len(text + before + name)))
        text += before + name + after + ward.gap
    return text.strip(), drugs


@pytest.mark.parametrize(
    ("lang", "given"), [("zh", None), ("zh", "zh"), ("ja", "ja"), ("th", None), ("th", "th"), ("tr", "tr")]
)
def test_corpus_train_benchmark_and_tagger(lang, given):
    ward = WARDS[lang]
    write("notes.txt", "\n".join(note(ward, seed)[0] for seed in range(150)))
    corpus = srsadapt.build_corpus("text", "notes.txt", "corpus.txt", lang=given, keep_duplicates=True, workers=1)
    assert corpus.sentences["out"] == 900
    srsadapt.train("corpus.txt", "model.vec", engine="gensim", dim=16, epochs=20, sample=0, threads=1)

    drugs, symptoms = ([TURKISH_AS_LISTED.get(name, name) for name in names] for names in (ward.drugs, ward.symptoms))
    alike = [(names[place], names[place + 1], 9) for names in (drugs, symptoms) for place in range(3)]
    unlike = [(drug, symptom, 1) for drug, symptom in zip(ward.drugs, ward.symptoms, strict=True)]
    write("pairs.csv", "term1,term2,score\n" + "".join(f"{a},{b},{score}\n" for a, b, score in alike + unlike))
    assert srsadapt.corpus_stats("corpus.txt", "pairs.csv").coverage[0].pairs_covered == 10
    (result,) = srsadapt.benchmark("model.vec", "pairs.csv").results
    assert result.pairs_covered == 10 and result.spearman > 0.7

    extra("torch")
    for split, size in (("train", 16), ("dev", 3), ("test", 3)):
        for number in range(size):
            text, spans = note(ward, f"{split}{number}")
            write(f"annotated/{split}/{number}.txt", text)
            rows = [f"T{n}\tdrug {start} {end}\t{text[start:end]}\n" for n, (start, end) in enumerate(spans, 1)]
            write(f"annotated/{split}/{number}.ann", "".join(rows))
    srsadapt.train_tagger("annotated", "tagger", vectors="model.vec", hidden=16, epochs=8, threads=1)
    text, spans = note(ward, "new")
    found = srsadapt.tag("tagger", texts=text).to_frame()
    assert spans and list(zip(found["start"], found["end"], strict=True)) == spans
