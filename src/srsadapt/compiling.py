"""Numba's compiler, with its results kept for the next run."""

from collections.abc import Callable
from typing import Any

from numba import njit


def compiled(*signature: str, **options: Any) -> Callable[[Any], Any]:
    def decorate(function: Any) -> Any:
        try:
            return njit(*signature, cache=True, **options)(function)
        except RuntimeError:  # neither the installation nor the home folder can be written to, as in a container
            return njit(*signature, **options)(function)

    return decorate
