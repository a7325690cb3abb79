import pytest
from support import Clinic, read_rows

from srsadapt.adapt.review.spot_checks import spot_check_result
from srsadapt.adapt.state import State
from srsadapt.adapt.store.curation import Curation

SIGNS = [f"sign {n}" for n in range(60)]


def clinic_with(folder, spot_checks):
    """The first 40 signs are validated, and the other 20 pending."""
    pairs = "term1,term2,score,cui1,cui2\n" + "".join(
        f"sign {n},sign {n + 1},1,C90001{n:02},C90001{n + 1:02}\n" for n in range(0, 60, 2)
    )
    translations = "term,translation\n" + "".join(f"sign {n},indicio {n}\n" for n in range(60))
    glossary = "cui,language,name\n" + "".join(f"C90001{n:02},es,indicio {n}\n" for n in range(40))
    clinic = Clinic(folder, pairs, translations, glossary)
    clinic.translate(spot_checks=spot_checks)
    return clinic


def sampled(rows):
    return [row["term"] for row in rows if row["term"] in SIGNS[:40]]


def test_the_sample_is_unmarked_and_the_same_everywhere(tmp_path):
    rows = read_rows(clinic_with(tmp_path / "a", 10).export())
    assert len(rows) == 30 and len(sampled(rows)) == 10
    assert len({(row["why"], row["evidence"], row["warnings"]) for row in rows}) == 1
    assert sampled(rows[:20])  # they are not gathered at the foot
    assert set(sampled(rows)) < set(sampled(read_rows(clinic_with(tmp_path / "b", 15).export(blind=True))))
    assert not sampled(read_rows(clinic_with(tmp_path / "c", None).export()))


def test_the_error_rate_counts_the_sample_alone(tmp_path):
    clinic = clinic_with(tmp_path, 10)
    sample = sampled(read_rows(clinic.export()))
    noticed = next(sign for sign in SIGNS if sign not in sample)
    assert spot_check_result(State(Curation(clinic.workspace, "es"))) is None
    answers = dict.fromkeys(sample, "accept") | {sample[0]: {"correction": "otra cosa"}, noticed: "exclude"}
    clinic.decide(answers)
    result = spot_check_result(State(Curation(clinic.workspace, "es")))
    assert (result.validated, result.judged, result.wrong, result.reviewers) == (40, 10, sample[:1], ["first"])
    assert result.interval == pytest.approx((0.0179, 0.4042), abs=1e-4)  # Wilson's formula, for 1 of 10
    assert not sampled(read_rows(clinic.export()))
