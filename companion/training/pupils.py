"""Each model as it learns: its network, its optimiser and its loss. Call `yolo.prepare` first."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from functools import cached_property
from types import SimpleNamespace
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional
from ultralytics.nn.tasks import ClassificationModel, DetectionModel, PoseModel
from ultralytics.utils.loss import v8DetectionLoss, v8PoseLoss

from companion.resources import MODELS
from companion.simulation.scenes.mask_scenes import UNLABELLED
from companion.training.lessons import CROP_STEP, NO_LABEL
from companion.training.mask_network import MaskNetwork
from companion.training.optimiser import MuonAndAdam
from companion.training.varying import any_colours, recoloured, turned
from companion.vision.models.classes import READER_CLASSES

_DECAY = 0.03
# The card's centre only groups cards, while an index's ends decide how well it is read.
_KEYPOINT_WEIGHTS = (1.0, 1.0, 0.6)
# Cells this near an index's middle learn it. Wider, and neighbours in a tight fan blur together.
_CATCHMENT_PX = 14
_CELLS_PER_THING = 7
_RECOLOURED_SHARE = 0.2
# The mask's backbone already knows edges and skin, so it learns at this share of the rate.
_BACKBONE_RATE = 0.3
# Taking a card or a hand for bare table can accuse a player, so those errors weigh more.
_SURFACE_WEIGHTS = (1.0, 1.1, 1.4, 1.4)


class Pupil(ABC):
    """One that is not `fresh` is about to be given weights, so it downloads none."""

    network: Any

    def __init__(self, fresh: bool) -> None:
        self.network = self._network(fresh)

    def optimiser(self, rate: float) -> torch.optim.Optimizer:
        return MuonAndAdam(self.network, rate, _DECAY)

    @abstractmethod
    def loss(self, examples: Sequence[Tensor]) -> Tensor:
        """The mean over a batch, which is varied first while the network is training."""

    @abstractmethod
    def _network(self, fresh: bool) -> Any: ...

    def _quickly(self, pictures: Tensor) -> Any:
        """What a YOLO network makes of them, before it is decoded."""
        with _in_bfloat16(pictures.device):
            raw = self.network(pictures.contiguous(memory_format=torch.channels_last))
        return raw if self.network.training else raw[1]


def _in_bfloat16(device: torch.device) -> torch.autocast:
    """About three times as fast, where the hardware has it."""
    if device.type == "cuda":
        return torch.autocast("cuda", torch.bfloat16, torch.cuda.is_bf16_supported(False))
    is_fast = device.type == "cpu" and torch.cpu._is_avx512_bf16_supported()
    return torch.autocast("cpu", torch.bfloat16, is_fast)


class _Detector(Pupil):
    _criterion: Any
    # A flip would turn a 2 into nonsense, but a back is a back in a mirror, or in other colours.
    _reads_print: bool

    def loss(self, examples: Sequence[Tensor]) -> Tensor:
        tiles, labels = examples
        pictures = tiles.permute(0, 3, 1, 2).flip(1) / 255
        if self.network.training:
            colours = any_colours(pictures)
            if not self._reads_print:
                some = colours[: round(_RECOLOURED_SHARE * len(colours))]
                some[:] = some[:, torch.randperm(3)]
            pictures = recoloured(pictures, colours).clamp_(0, 1)
            pictures, labels = turned(pictures, labels, may_mirror=not self._reads_print)
        numbers, places = (labels[..., 0] != NO_LABEL).nonzero(as_tuple=True)
        rows = labels[numbers, places]
        truth = {"batch_idx": numbers, "cls": rows[:, 0], "bboxes": rows[:, 1:5]}
        truth["keypoints"] = torch.unflatten(rows[:, 5:], 1, (rows.shape[1] // 3 - 1, 3))
        # bfloat16 cannot hold a coordinate to the nearest pixel.
        raw = self._quickly(pictures)
        exact = {name: each.float() for name, each in raw.items() if isinstance(each, Tensor)}
        losses: Tensor = self._criterion(raw | exact, truth)[0]
        return losses.sum() / len(tiles)


class _Finder(_Detector):
    _reads_print = True

    def _network(self, fresh: bool) -> Any:
        network: Any = PoseModel(str(MODELS / "finder.yaml"), verbose=False)
        network.names = dict(enumerate(("index", "face-down", "joker")))
        network.args = SimpleNamespace(box=3.0, cls=1.5, dfl=1.5, pose=6.0, kobj=0.0)
        return network

    @cached_property
    def _criterion(self) -> Any:
        criterion: Any = v8PoseLoss(self.network, tal_topk=_CELLS_PER_THING)
        criterion.assigner.stride_val = _CATCHMENT_PX
        criterion.keypoint_loss = _keypoint_distance
        return criterion


def _keypoint_distance(found: Tensor, true: Tensor, labelled: Tensor, area: Tensor) -> Tensor:
    """Distance in box sides. The stock loss goes flat for a point as far off as a card's centre."""
    distance = ((found[..., :2] - true[..., :2]).square().sum(-1) / area + 1e-4).sqrt()
    return (distance * labelled * found.new_tensor(_KEYPOINT_WEIGHTS)).mean()


class _Backs(_Detector):
    _reads_print = False

    def _network(self, fresh: bool) -> Any:
        network: Any = DetectionModel(str(MODELS / "backs.yaml"), verbose=False)
        network.names = dict(enumerate(("face-down", "joker", "face-up")))
        network.args = SimpleNamespace(box=2.5, cls=1.5, dfl=1.5)
        return network

    @cached_property
    def _criterion(self) -> Any:
        return v8DetectionLoss(self.network, tal_topk=_CELLS_PER_THING)


class _Reader(Pupil):
    _definition = "reader.yaml"

    def _network(self, fresh: bool) -> Any:
        network: Any = ClassificationModel(str(MODELS / self._definition), verbose=False)
        network.names = dict(enumerate(READER_CLASSES))
        return network

    def loss(self, examples: Sequence[Tensor]) -> Tensor:
        crops, classes = examples[0] * float(CROP_STEP), examples[1].long()
        if self.network.training:
            crops = recoloured(crops, any_colours(crops))
        return functional.cross_entropy(self._quickly(crops).float(), classes)


class _Pips(_Reader):
    _definition = "pips.yaml"


class _Mask(Pupil):
    def _network(self, fresh: bool) -> Any:
        return MaskNetwork(pretrained=fresh)

    def optimiser(self, rate: float) -> torch.optim.Optimizer:
        backbone = list(self.network.backbone.parameters())
        rest = [p for name, p in self.network.named_parameters() if not name.startswith("backbone")]
        groups: list[dict[str, Any]] = [
            {"params": backbone, "lr": rate * _BACKBONE_RATE},
            {"params": rest},
        ]
        return torch.optim.AdamW(groups, rate, weight_decay=_DECAY)

    def loss(self, examples: Sequence[Tensor]) -> Tensor:
        if self.network.training and torch.rand(()) < 0.5:
            examples = [each.flip(2) for each in examples]
        pictures, bare, labels = examples[0].float(), examples[1].float(), examples[2].long()
        if self.network.training:
            colours = any_colours(pictures).mT[:, None]
            pictures = (pictures @ colours).clamp_(0, 255)
            bare[..., :3] = (bare[..., :3] @ colours).clamp_(0, 255)
        scores = self.network.scores(pictures, bare)
        weights = scores.new_tensor(_SURFACE_WEIGHTS)
        return functional.cross_entropy(scores, labels, weights, ignore_index=UNLABELLED)


PUPILS: dict[str, type[Pupil]] = {
    "finder": _Finder,
    "reader": _Reader,
    "pips": _Pips,
    "backs": _Backs,
    "mask": _Mask,
}
