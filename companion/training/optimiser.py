"""The optimiser for the YOLO models. Call `yolo.prepare` before importing."""

from typing import Any

import torch
from torch import nn
from ultralytics.nn.modules import Conv
from ultralytics.optim.muon import muon_update

# An orthogonal step is far shorter than Adam's, so it is taken at this many times the rate.
_MUON_RATE = 4.0
_MUON_MOMENTUM = 0.9


class MuonAndAdam(torch.optim.AdamW):
    """Muon for the hidden layers, which then learn from fewer scenes, and AdamW for the rest."""

    def __init__(self, model: nn.Module, rate: float, decay: float) -> None:
        hidden = {layer.conv.weight: None for layer in model.modules() if isinstance(layer, Conv)}
        rest = [each for each in model.parameters() if each not in hidden]
        groups: list[dict[str, Any]] = [
            {"params": list(hidden), "lr": rate * _MUON_RATE, "weight_decay": decay},
            {"params": rest, "lr": rate, "weight_decay": 0.0},
        ]
        super().__init__(groups)

    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        group = self.param_groups[0]
        weights = [each for each in group["params"] if each.grad is not None]
        for each in weights:
            # AdamW's own names, which it expects when a stopped run goes on.
            self.state[each] = self.state[each] or {"step": 0, "exp_avg": torch.zeros_like(each)}
        momenta = [self.state[each]["exp_avg"] for each in weights]
        updates = muon_update([each.grad for each in weights], momenta, _MUON_MOMENTUM)
        torch._foreach_mul_(weights, 1 - group["lr"] * group["weight_decay"])
        torch._foreach_sub_(weights, list(updates), alpha=group["lr"])
        for each in weights:
            each.grad = None
        return super().step(closure)
