"""What a network runs on."""

import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

import torch

from srsadapt.executors import thread_count

_USEFUL_THREADS = 4  # a batch is too small to keep more busy
_GENERATOR_IN_USE = threading.Lock()


def has_gpu() -> bool:
    return bool(torch.cuda.is_available())


def device() -> str:
    return "cuda" if has_gpu() else "cpu"


def training_precision() -> AbstractContextManager[object]:
    """Products in bfloat16, where the processor has it, save a fifth of an epoch. Weights and tagging stay exact."""
    is_native = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    precision: AbstractContextManager[object] = torch.autocast("cpu", torch.bfloat16, enabled=is_native)
    return precision


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """PyTorch has one generator for all threads. The caller's own state of it comes back afterwards."""
    with _GENERATOR_IN_USE, torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        yield


@contextmanager
def running_on(threads: int | None) -> Iterator[None]:
    """The caller's own thread count comes back afterwards."""
    before = torch.get_num_threads()
    torch.set_num_threads(min(before, _USEFUL_THREADS) if threads is None else thread_count(threads))
    try:
        yield
    finally:
        torch.set_num_threads(before)
