"""A linear-chain CRF. Arrays are time by sentence by tag, the sentences longest first.

The recursions run in NumPy, and the gradient is the marginals less the gold counts. Through autograd, their many small
steps would take longer than the LSTM.
"""

from typing import Any

import numpy as np
import torch


def _alive(lengths: np.ndarray) -> list[int]:
    """How many sentences reach each step, and then 0."""
    reaches = lengths > np.arange(lengths[0])[:, None]
    return [*reaches.sum(axis=1).tolist(), 0]


def forward_backward(
    emissions: np.ndarray, steps: np.ndarray, lengths: np.ndarray
) -> tuple[float, np.ndarray, np.ndarray]:
    """The sum of the sentences' log partitions, each tag's probability at each token, and each step's expected count.

    `steps[a, b]` scores tag b after tag a. Tag 0 stands before and after each sentence.
    """
    alive = _alive(lengths)
    peaks = emissions.max(axis=2, keepdims=True)
    # The floor keeps some path possible when the network is all but sure of an impossible one.
    local = np.exp(np.maximum(emissions - peaks, -100), dtype=float)
    links = np.exp(steps, dtype=float)
    forward, scales = np.zeros_like(local), np.ones(peaks.shape)
    for time, count in enumerate(alive[:-1]):
        arriving = forward[time - 1, :count] @ links if time else links[0]
        reached = arriving * local[time, :count]
        scales[time, :count] = reached.sum(axis=1, keepdims=True)
        forward[time, :count] = reached / scales[time, :count]
    last_tokens = lengths - 1, np.arange(len(lengths))
    closing = forward[last_tokens] @ links[:, :1]

    backward = np.zeros_like(local)
    backward[last_tokens] = links[:, 0] / closing
    local /= scales
    for time in range(len(alive) - 2, 0, -1):
        backward[time - 1, : alive[time]] = (backward[time, : alive[time]] * local[time, : alive[time]]) @ links.T
    marginals = forward * backward
    tags = len(links)
    expected = links * (forward[:-1].reshape(-1, tags).T @ (backward * local)[1:].reshape(-1, tags))
    expected[0] += marginals[0].sum(axis=0)
    expected[:, 0] += marginals[last_tokens].sum(axis=0)
    inside = np.arange(len(emissions))[:, None] < lengths
    log_partition = np.log(scales).sum() + np.log(closing).sum() + peaks[inside].sum(dtype=float)
    return float(log_partition), marginals, expected


class _Loss(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        context: Any, emissions: torch.Tensor, steps: torch.Tensor, tags: np.ndarray, lengths: np.ndarray
    ) -> Any:
        scores, links = emissions.detach().cpu().numpy(), steps.detach().cpu().numpy()
        partition, marginals, expected = forward_backward(scores, links, lengths)
        time, sentence = np.nonzero(np.arange(len(tags))[:, None] < lengths)
        gold = tags[time, sentence]
        # The gold steps: one into each token, and one out of each sentence.
        previous = np.where(time > 0, tags[time - 1, sentence], 0)
        before = np.concatenate([previous, tags[lengths - 1, range(len(lengths))]])
        after = np.concatenate([gold, np.zeros_like(lengths)])
        marginals[time, sentence, gold] -= 1
        np.subtract.at(expected, (before, after), 1)
        context.gradients = emissions.new_tensor(marginals), steps.new_tensor(expected)
        return emissions.new_tensor(partition - scores[time, sentence, gold].sum() - links[before, after].sum())

    @staticmethod
    def backward(context: Any, outer: torch.Tensor) -> Any:
        return outer * context.gradients[0], outer * context.gradients[1], None, None


def negative_log_likelihood(
    emissions: torch.Tensor, steps: torch.Tensor, tags: np.ndarray, lengths: np.ndarray
) -> torch.Tensor:
    """Summed over the sentences."""
    return _Loss.apply(emissions, steps, tags, lengths)


def viterbi(emissions: np.ndarray, steps: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The best tags, time by sentence. They are 0 past a sentence's end."""
    alive = _alive(lengths)
    best = emissions.copy()
    best[0] += steps[0]
    for time in range(1, len(best)):
        count = alive[time]
        by_previous_tag = best[time - 1, :count].T[:, :, None] + steps[:, None]
        best[time, :count] += by_previous_tag.max(axis=0)
    tags = np.zeros((len(best) + 1, len(lengths)), np.int64)
    for time in reversed(range(len(best))):
        count = alive[time]
        into_next_tag = steps.T[tags[time + 1, :count]]
        tags[time, :count] = (best[time, :count] + into_next_tag).argmax(axis=1)
    return tags[:-1]
