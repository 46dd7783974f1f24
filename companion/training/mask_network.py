"""The mask's network, which is built on a pretrained backbone."""

from typing import Any

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from companion.vision.models.mask import CELL_PX, Surface

_BACKBONE = "mobilenetv3_small_100.lamb_in1k"
# Grey levels added before a logarithm, so that noise in black does not swamp everything.
_BLACK = 10.0


def _layer(inputs: int, outputs: int, side: int = 3, dilation: int = 1) -> nn.Sequential:
    padding = side // 2 * dilation
    convolution = nn.Conv2d(inputs, outputs, side, 1, padding, dilation, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU())


class MaskNetwork(nn.Module):
    """The first four stages of MobileNetV3-small, told where the picture differs from the table."""

    def __init__(self, pretrained: bool) -> None:
        super().__init__()
        body: Any = timm.create_model(_BACKBONE, pretrained=pretrained)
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
        """For (n, height, width, 3) BGR, and (n, rows, columns, 4) BGRA, from 0 to 255."""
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
