"""The settings of `retrofit`."""

from typing import Annotated, TypedDict

from msgspec import Meta, Struct


class RetrofitSettings(Struct, frozen=True, kw_only=True):
    """How a model is taught."""

    strength: Annotated[
        float, Meta(ge=0, le=1, description="How much of what is learnt a common word takes. Rare ones take more.")
    ] = 0.6
    epochs: Annotated[int, Meta(ge=1, le=1_000, description="Passes over what the terminologies know.")] = 3
    max_concepts: Annotated[
        int, Meta(ge=1, description="Of more concepts than this, only those with the most to teach are used.")
    ] = 200_000
    buckets: Annotated[int, Meta(ge=1, le=100_000_000, description="Rows for n-grams.")] = 500_000
    seed: Annotated[int, Meta(ge=0, le=2**31 - 1, description="For the random choices.")] = 0


class RetrofitKeywords(TypedDict, total=False):
    """`RetrofitSettings` as keywords, for type checkers, which cannot derive them. A test keeps the two in step."""

    strength: float
    epochs: int
    max_concepts: int
    buckets: int
    seed: int
