"""Checking settings against their model."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

import msgspec
import numpy as np
import pytest
from msgspec import Meta

from srsadapt import InputError
from srsadapt.settings import checked, describe


class Unit(StrEnum):
    WORD = "word"
    LINE = "line"


class Rule(msgspec.Struct, frozen=True):
    opinions: Annotated[int, Meta(ge=1)]


class Job(msgspec.Struct, frozen=True, kw_only=True):
    depth: Annotated[int, Meta(ge=0, le=10_000, description="How deep.")] = 2
    share: Annotated[Annotated[float, Meta(gt=0)] | None, Meta(description="How much.")] = None
    unit: Unit = Unit.WORD
    case: Literal["fold", "exact"] = "fold"
    names: Annotated[tuple[str, ...], Meta(min_length=1)] = ("a",)
    home: Path | None = None
    rule: Rule | None = None
    rules: list[Rule] = msgspec.field(default_factory=list)


def test_values_arrive_in_the_models_own_types():
    given = {"depth": np.int64(3), "share": np.float32(0.5), "unit": "line", "names": Path("é"), "home": "x"}
    job = checked(Job, given | {"rule": {"opinions": 2}, "rules": [{"opinions": 1}]}, "The job")
    assert job == Job(depth=3, share=0.5, unit=Unit.LINE, names=("é",), home=Path("x"), rule=Rule(2), rules=[Rule(1)])
    assert job.unit is Unit.LINE and type(job.depth) is int


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"Detph": 1}, 'The job has no "Detph". Did you mean "depth"?'),
        ({"depth": -1}, "The job: depth is from 0 to 10,000, not -1."),
        ({"depth": 1.5}, "The job: depth cannot be 1.5. Give a whole number."),
        ({"depth": True}, "The job: depth cannot be True. Give a whole number."),
        ({"share": float("nan")}, "The job: share is over 0, not nan."),
        ({"unit": "page"}, 'The job: unit is one of word, line, not "page".'),
        ({"case": 1}, "The job: case cannot be 1. Give one of fold, exact."),
        ({"names": [1]}, "The job: names cannot be [1]. Give a text, or a list of them."),
        ({"names": []}, "The job: names may not be empty."),
        ({"home": 3}, "The job: home cannot be 3. Give a path."),
        ({"rule": 3}, "The job: rule cannot be 3. Give a table."),
        ({"rule": {}}, 'The job [rule] needs "opinions".'),
        ({"rules": [{"opinions": 0}]}, "The job [[rules]]: opinions is 1 or more, not 0."),
    ],
)
def test_a_slip_is_named(given, message):
    with pytest.raises(InputError) as raised:
        checked(Job, given, "The job")
    assert str(raised.value) == message


def test_a_model_describes_itself():
    share = describe(Job)["share"]
    assert (share.type, share.default, share.limits, share.description) == (float, None, "over 0", "How much.")
