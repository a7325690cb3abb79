"""The state of training after its last whole epoch, so that a killed run goes on from there."""

import json
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save

from srsadapt import files


class TaggerCheckpoint:
    def __init__(
        self, path: Path, key: str, networks: Sequence[torch.nn.Module], optimizer: torch.optim.Optimizer
    ) -> None:
        self._path, self._key, self._optimizer = path, key, optimizer
        self._networks = torch.nn.ModuleList(networks)

    def save(self, history: list[float]) -> None:
        """The optimiser's tensors are told from the networks' by a slash in their names."""
        tensors = dict(self._networks.state_dict())
        for weight, state in self._optimizer.state_dict()["state"].items():
            tensors |= {f"{weight}/{name}": value for name, value in state.items() if value is not None}
        content = save({name: tensor.cpu() for name, tensor in tensors.items()}, {self._key: json.dumps(history)})
        with files.create_bytes(self._path) as file:
            file.write(content)

    def restore(self) -> list[float]:
        """The epochs' scores so far. There are none if the file is another run's or is not whole."""
        try:
            with safe_open(self._path, "pt") as file:
                history: list[float] = json.loads(file.metadata()[self._key])
                tensors = {name: file.get_tensor(name).clone() for name in file.keys()}  # noqa: SIM118
        except (FileNotFoundError, SafetensorError, KeyError, TypeError):
            return []
        self._networks.load_state_dict({name: tensor for name, tensor in tensors.items() if "/" not in name})
        state: dict[int, dict[str, torch.Tensor]] = {}
        for name, tensor in tensors.items():
            if "/" in name:
                weight, part = name.split("/")
                state.setdefault(int(weight), {})[part] = tensor
        self._optimizer.load_state_dict(self._optimizer.state_dict() | {"state": state})
        return history


def is_checkpoint(path: Path) -> bool:
    """Whether it is the state of some tagger's training. Other tools give their files this name too."""
    try:
        with safe_open(path, "pt") as file:
            return {"0.links", "1.links", "2.links"} <= set(file.keys())
    except (OSError, SafetensorError):
        return False
