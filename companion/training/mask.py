"""Trains the mask from a pretrained backbone, on scenes drawn as it goes, and exports it."""

from collections import deque
from collections.abc import Sequence
from itertools import islice
from math import cos, pi
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import onnxslim  # type: ignore[import-untyped]
import timm
import torch
from torch import Tensor, nn
from torch.nn import functional
from tqdm import tqdm

from companion.simulation.art.library import Art
from companion.simulation.art.photos import BoxedPhoto
from companion.simulation.scenes.mask_scenes import UNLABELLED, Props, mask_scenes
from companion.training.recipe import MaskSettings
from companion.training.warm_start import load_weights, save_weights, start_file
from companion.vision.models.mask import CELL_PX, STRIDE_PX, Surface

# The backbone already knows edges and skin, so it learns at this share of the rate.
_BACKBONE_RATE = 0.3
_WARM_UP = 0.01
# Each round learns from its own scenes, and again from those of so many rounds in all.
_KEPT_ROUNDS = 4
# New piles and arms are drawn after this many rounds.
_PROPS_ROUNDS = 10
# Taking a card or a hand for bare table can accuse a player, so those errors weigh more.
_WEIGHTS = (1.0, 1.1, 1.4, 1.4)
# Grey levels added before a logarithm, so that noise in black does not swamp everything.
_BLACK = 10.0


def _layer(inputs: int, outputs: int, side: int = 3, dilation: int = 1) -> nn.Sequential:
    padding = side // 2 * dilation
    convolution = nn.Conv2d(inputs, outputs, side, 1, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class MaskNetwork(nn.Module):
    """The first four stages of MobileNetV3-small, told where the picture differs from the table."""

    def __init__(self, backbone: str, pretrained: bool) -> None:
        super().__init__()
        body: Any = timm.create_model(backbone, pretrained=pretrained)
        self.backbone = nn.ModuleList(
            [
                nn.Sequential(body.conv_stem, body.bn1, body.blocks[0]),
                body.blocks[1],
                body.blocks[2:4],
            ]
        )
        self.change = _layer(4, 16)
        self.into_backbone = nn.Conv2d(16, 16, 1, bias=False)
        nn.init.zeros_(self.into_backbone.weight)
        self.coarse = nn.Sequential(_layer(48, 32), _layer(32, 32, dilation=2))
        self.middle_in, self.middle = nn.Conv2d(24, 32, 1), _layer(32, 16)
        self.fine_in, self.fine = nn.Conv2d(32, 16, 1), _layer(16, 16, side=1)
        self.head = nn.Conv2d(16, len(Surface), 3, padding=1)

    def scores(self, picture: Tensor, bare: Tensor) -> Tensor:
        """For uint8 (n, height, width, 3) BGR, and (n, rows, columns, 4) BGRA."""
        picture, bare = (each.permute(0, 3, 1, 2).float() for each in (picture, bare))
        known = bare[:, 3:] / 255
        ratios = (functional.avg_pool2d(picture, CELL_PX) + _BLACK) / (bare[:, :3] + _BLACK)
        change = self.change(torch.cat([3 * ratios.log() * known, known], 1))
        fine = self.backbone[0]((picture[:, [2, 1, 0]] - 115) / 58)
        middle = self.backbone[1](fine + self.into_backbone(change))
        coarse = self.coarse(self.backbone[2](middle))
        middle = self.middle(self.middle_in(middle) + _doubled(coarse))
        fine = self.fine(self.fine_in(torch.cat([fine, change], 1)) + _doubled(middle))
        scores: Tensor = self.head(fine)
        return scores

    def forward(self, picture: Tensor, bare: Tensor) -> Tensor:
        return self.scores(picture, bare).softmax(1)


def _doubled(features: Tensor) -> Tensor:
    doubled: Tensor = functional.interpolate(features, scale_factor=2.0, mode="bilinear")
    return doubled


def fit_mask(
    art: Art,
    photos: Sequence[BoxedPhoto],
    settings: MaskSettings,
    seed: int,
    folder: Path,
    device: str,
    after: Path | None = None,
) -> Path:
    """Returns the last checkpoint. An unfinished run goes on from its last whole round.

    `after` is the checkpoint of the stage before.
    """
    checkpoint = folder / "weights" / "last.pt"
    torch.manual_seed(seed)
    start = start_file(folder)
    if after:
        network = load_mask(after, settings).train()
    else:
        network = MaskNetwork(settings.backbone, not (checkpoint.exists() or start.exists()))
    if start.exists():
        load_weights(network, start)
    network.to(device, memory_format=torch.channels_last)  # type: ignore[call-overload]
    fresh = [p for name, p in network.named_parameters() if not name.startswith("backbone")]
    groups: list[dict[str, Any]] = [{"params": network.backbone.parameters()}, {"params": fresh}]
    optimiser, first = torch.optim.AdamW(groups, weight_decay=0.02), 0
    if checkpoint.exists():
        saved = torch.load(checkpoint, device)
        network.load_state_dict(saved["network"])
        optimiser.load_state_dict(saved["optimiser"])
        first = saved["rounds"]
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    props, weights = None, torch.tensor(_WEIGHTS, device=device)
    kept: deque[list[Tensor]] = deque(maxlen=_KEPT_ROUNDS)
    rounds = tqdm(range(first, settings.rounds), "Training the mask", unit="round")
    for number in rounds:
        if props is None or number % _PROPS_ROUNDS == 0:
            drawing = np.random.default_rng([seed, 0, number // _PROPS_ROUNDS])
            props = Props.draw(art, drawing, settings.scenes)
        rng = np.random.default_rng([seed, 1, number])
        kept.append(_examples(art, props, photos, settings, rng))
        examples, losses = [torch.cat(parts) for parts in zip(*kept, strict=True)], []
        order = rng.permutation(len(examples[0]))
        for step in range(0, len(order), settings.batch):
            done = (number + step / len(order)) / settings.rounds
            rate = settings.learning_rate * min(1, done / _WARM_UP) * (1 + cos(pi * done)) / 2
            for group, share in zip(optimiser.param_groups, (_BACKBONE_RATE, 1), strict=True):
                group["lr"] = rate * share
            chosen, mirror = order[step : step + settings.batch], [2] * int(rng.integers(2))
            picture, bare, labels = (each[chosen].flip(mirror).to(device) for each in examples)
            loss = functional.cross_entropy(
                network.scores(picture, bare), labels.long(), weights, ignore_index=UNLABELLED
            )
            optimiser.zero_grad()
            loss.backward()  # type: ignore[no-untyped-call]
            optimiser.step()
            losses.append(loss.item())
        rounds.set_postfix(loss=np.mean(losses))
        state = {"network": network.state_dict(), "optimiser": optimiser.state_dict()}
        torch.save(state | {"rounds": number + 1}, unfinished := checkpoint.with_suffix(".part"))
        unfinished.replace(checkpoint)
    return checkpoint


def _examples(
    art: Art,
    props: Props,
    photos: Sequence[BoxedPhoto],
    settings: MaskSettings,
    rng: np.random.Generator,
) -> list[Tensor]:
    """Pictures, the bare table in cells, and each cell's label."""
    drawn = mask_scenes(
        art, props, photos, rng, settings.side_px, settings.card_px, settings.room_share
    )
    scenes = list(islice(drawn, settings.scenes))
    pictures, bare, labels = (
        torch.from_numpy(np.stack([getattr(scene, part) for scene in scenes]))
        for part in ("picture", "bare", "labels")
    )
    cells = [functional.avg_pool2d(each.permute(2, 0, 1).float(), CELL_PX) for each in bare]
    middles = np.s_[:, CELL_PX // 2 :: CELL_PX, CELL_PX // 2 :: CELL_PX]
    return [pictures, torch.stack(cells).permute(0, 2, 3, 1).round().byte(), labels[middles]]


def load_mask(checkpoint: Path, settings: MaskSettings) -> MaskNetwork:
    network = MaskNetwork(settings.backbone, pretrained=False)
    network.load_state_dict(torch.load(checkpoint, "cpu")["network"])
    return network.eval()


def export_mask(checkpoint: Path, settings: MaskSettings, target: Path) -> None:
    """As floats: its depthwise layers gain little from int8, and lose much."""
    side = 4 * STRIDE_PX
    shapes = (1, side, side, 3), (1, side // CELL_PX, side // CELL_PX, 4)
    target.parent.mkdir(parents=True, exist_ok=True)
    save_weights(network := load_mask(checkpoint, settings), target)
    torch.onnx.export(
        network,
        tuple(torch.zeros(shape, dtype=torch.uint8) for shape in shapes),
        target,
        input_names=["picture", "bare"],
        output_names=["surfaces"],
        dynamic_axes={"picture": {1: "height", 2: "width"}, "bare": {1: "rows", 2: "columns"}},
        opset_version=17,
        dynamo=False,
    )
    onnx.save(onnxslim.slim(onnx.load(target)), target)
