"""Makes a batch look new each time that it is learnt from, on the device that trains."""

import torch
from torch import Tensor
from torch.nn import functional

from companion.training.lessons import NO_LABEL

# As shares of a tile's side.
_ZOOM, _SQUEEZE, _SHIFT = 0.08, 0.03, 0.015


def any_colours(pictures: Tensor) -> Tensor:
    """(n, 3, 3): for each picture, a matrix that changes its light and its saturation."""
    count, device = len(pictures), pictures.device
    saturation = torch.empty(count, 1, 1, device=device).uniform_(0.65, 1.35)
    gains = 1 + 0.06 * torch.randn(count, 3, 1, device=device)
    return gains * ((torch.eye(3, device=device) - 1 / 3) * saturation + 1 / 3)


def recoloured(pictures: Tensor, colours: Tensor) -> Tensor:
    """For (n, 3, height, width)."""
    return (colours @ pictures.flatten(2)).view(pictures.shape)


def turned(pictures: Tensor, labels: Tensor, may_mirror: bool) -> tuple[Tensor, Tensor]:
    """By quarter turns, and a little zoomed and moved. Labels are padded rows of YOLO's."""
    count, device, turns = len(pictures), pictures.device, int(torch.randint(4, ()))
    chance = torch.empty(count, 5, device=device).uniform_(-1, 1)
    zoom = 1 + _ZOOM * chance[:, :1] + _SQUEEZE * chance[:, 1:3]
    if may_mirror and torch.rand(()) < 0.5:
        zoom[:, 0] *= -1
    shift = _SHIFT * chance[:, 3:]
    backwards = torch.cat([torch.diag_embed(1 / zoom), -2 * (shift / zoom)[..., None]], 2)
    grid = functional.affine_grid(backwards, list(pictures.shape), align_corners=False)
    pictures = functional.grid_sample(pictures, grid, padding_mode="border", align_corners=False)

    labels = labels.clone()
    middles, sides = labels[..., None, 1:3], labels[..., 3:5]
    keypoints = torch.unflatten(labels[..., 5:], 2, (labels.shape[2] // 3 - 1, 3))[..., :2]
    for points in (middles, keypoints):
        points[:] = (points - 0.5) * zoom[:, None, None] + 0.5 + shift[:, None, None]
        for _ in range(turns):
            points[:] = torch.stack([points[..., 1], 1 - points[..., 0]], -1)
    sides[:] = (sides * zoom[:, None].abs()).roll(turns, -1)
    labels[..., 0].masked_fill_((labels[..., 1:3] - 0.5).abs().amax(2) > 0.5, NO_LABEL)
    return pictures.rot90(turns, (2, 3)), labels
