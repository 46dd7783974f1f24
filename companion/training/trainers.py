"""Ultralytics' trainers, fitted to the small models."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import torch
from ultralytics.engine.trainer import BaseTrainer
from ultralytics.models.yolo.classify import ClassificationTrainer
from ultralytics.models.yolo.detect import DetectionTrainer
from ultralytics.models.yolo.pose import PoseTrainer
from ultralytics.utils.loss import v8ClassificationLoss, v8DetectionLoss, v8PoseLoss

from companion.training.optimiser import MuonAndAdam
from companion.training.warm_start import load_weights, start_file
from companion.vision.models.classes import READER_CLASSES
from companion.vision.models.crops import levelled

# The card's centre only groups cards, while an index's ends decide how well it is read.
_KEYPOINT_WEIGHTS = (1.0, 1.0, 0.6)
# Cells this near an index's middle learn it. Wider, and neighbours in a tight fan blur together.
_CATCHMENT_PX = 14
_CELLS_PER_THING = 7
_WARM_UP_EPOCHS = 0.06
_RECOLOURED_SHARE = 0.2


def _use_fast_cpu_kernels(model: Any) -> None:
    """Run the layers channels-last, and in bfloat16 where the CPU has it: about 3 times as fast."""
    if next(model.parameters()).device.type != "cpu":
        return
    # Ultralytics leaves a core idle, which is half of a small machine.
    torch.set_num_threads(psutil.cpu_count(logical=False) or 1)
    model.to(memory_format=torch.channels_last)
    if torch.cpu._is_avx512_bf16_supported():
        model.predict = torch.autocast("cpu", torch.bfloat16)(model.predict)


class _Annealed(BaseTrainer):
    """Lowers the learning rate at every step. The stock schedule moves only between epochs."""

    optimizer: Any
    ema: Any
    lf: Any
    _steps = 0

    def _loss(self, model: Any) -> Any:
        raise NotImplementedError

    def build_optimizer(self, model: Any, *_: Any, **__: Any) -> MuonAndAdam:
        return MuonAndAdam(model, self.args.lr0, self.args.weight_decay)

    def _setup_train(self) -> None:
        super()._setup_train()  # type: ignore[no-untyped-call]
        model: Any = getattr(self.model, "module", self.model)
        if (start := start_file(Path(self.save_dir))).exists() and not self.start_epoch:
            load_weights(model, start)
            self.ema.ema.load_state_dict(model.state_dict())
        model.criterion = self._loss(model)
        _use_fast_cpu_kernels(model)

    def optimizer_step(self) -> None:
        self._steps += 1
        epochs_done = self.start_epoch + self._steps / len(self.train_loader)
        warmth = min(1.0, epochs_done / _WARM_UP_EPOCHS)
        for group in self.optimizer.param_groups:
            group["lr"] = group["initial_lr"] * self.lf(epochs_done) * warmth
        super().optimizer_step()  # type: ignore[no-untyped-call]

    def final_eval(self) -> None:
        """The last checkpoint is exported as it is, and `companion evaluate` measures it."""


class _FinderLoss(v8PoseLoss):
    def __init__(self, model: Any) -> None:
        super().__init__(model, tal_topk=_CELLS_PER_THING)
        self.assigner.stride_val = _CATCHMENT_PX
        self.keypoint_loss = _keypoint_distance  # type: ignore[assignment]

    def loss(self, preds: dict[str, Any], batch: dict[str, torch.Tensor]) -> Any:
        # bfloat16 cannot hold a coordinate to the nearest pixel.
        exact = {name: preds[name].float() for name in ("boxes", "scores", "kpts")}
        return super().loss(preds | exact, batch)


def _keypoint_distance(
    found: torch.Tensor, true: torch.Tensor, labelled: torch.Tensor, area: torch.Tensor
) -> torch.Tensor:
    """Distance in box sides. The stock loss goes flat for a point as far off as a card's centre."""
    distance = ((found[..., :2] - true[..., :2]).square().sum(-1) / area + 1e-4).sqrt()
    return (distance * labelled * found.new_tensor(_KEYPOINT_WEIGHTS)).mean()


class _BacksLoss(v8DetectionLoss):
    def __init__(self, model: Any) -> None:
        super().__init__(model, tal_topk=_CELLS_PER_THING)

    def loss(self, preds: dict[str, Any], batch: dict[str, torch.Tensor]) -> Any:
        exact = {name: preds[name].float() for name in ("boxes", "scores")}
        return super().loss(preds | exact, batch)


def _turn(batch: dict[str, Any]) -> None:
    """Quarter turns make four tiles of each, at no cost in sharpness."""
    turns = int(torch.randint(4, ()))
    for _ in range(turns):
        for places in (batch[name] for name in ("bboxes", "keypoints") if name in batch):
            places[..., :2] = torch.stack([places[..., 1], 1 - places[..., 0]], -1)
        batch["bboxes"][:, 2:] = batch["bboxes"][:, [3, 2]]
    batch["img"] = batch["img"].rot90(turns, (2, 3)).contiguous(memory_format=torch.channels_last)


class FinderTrainer(_Annealed, PoseTrainer):
    def _loss(self, model: Any) -> Any:
        return _FinderLoss(model)

    def preprocess_batch(self, batch: dict[str, Any]) -> dict[str, Any]:
        _turn(batch)
        return super().preprocess_batch(batch)


class BacksTrainer(_Annealed, DetectionTrainer):
    def _loss(self, model: Any) -> Any:
        return _BacksLoss(model)

    def preprocess_batch(self, batch: dict[str, Any]) -> dict[str, Any]:
        """A back is still a back in a mirror, or in other colours."""
        if torch.rand(()) < 0.5:
            batch["img"] = batch["img"].flip(3)
            batch["bboxes"][:, 0] = 1 - batch["bboxes"][:, 0]
        if torch.rand(()) < _RECOLOURED_SHARE:
            batch["img"] = batch["img"][:, torch.randperm(3)]
        _turn(batch)
        return super().preprocess_batch(batch)


class _Crops(torch.utils.data.Dataset[int]):
    def __init__(self, folder: Path, *, varied: bool) -> None:
        shards = [np.load(file) for file in sorted(folder.glob("*.npz"))]
        self._classes = np.concatenate([shard["classes"] for shard in shards])
        self._crops = np.concatenate([shard["crops"] for shard in shards])
        self._varied = varied
        # The stock trainer looks at these two.
        self.samples = range(len(self._classes))
        self.torch_transforms = None

    def __len__(self) -> int:
        return len(self.samples)

    def __getitem__(self, number: int) -> int:
        return number

    def collate_fn(self, numbers: Sequence[int]) -> dict[str, torch.Tensor]:
        pictures = torch.from_numpy(levelled(self._crops[numbers]))
        if self._varied:
            grey = pictures.mean(1, keepdim=True)
            saturation = torch.empty(len(numbers), 1, 1, 1).uniform_(0.65, 1.35)
            gain = 1 + 0.06 * torch.randn(len(numbers), 3, 1, 1)
            pictures = grey.lerp(pictures, saturation).mul_(gain)
        return {"img": pictures, "cls": torch.from_numpy(self._classes[numbers])}


def _reader_loss(logits: torch.Tensor, batch: dict[str, torch.Tensor]) -> Any:
    return v8ClassificationLoss()(logits.float(), batch)


class ReaderTrainer(_Annealed, ClassificationTrainer):
    """Reads crops from arrays, so the stock random crops, flips and erasing never apply."""

    def get_dataset(self) -> dict[str, Any]:
        folders = {split: Path(self.args.data) / split for split in ("train", "val")}
        names = dict(enumerate(READER_CLASSES))
        return {**folders, "names": names, "nc": len(names), "channels": 3}

    def build_dataset(self, img_path: str, mode: str = "train", batch: Any = None) -> _Crops:
        return _Crops(Path(img_path), varied=mode == "train")

    def _loss(self, model: Any) -> Any:
        return _reader_loss
