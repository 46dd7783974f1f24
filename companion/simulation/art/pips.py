"""The four suit signs, as masks."""

import numpy as np

from companion.game.cards import Suit
from companion.simulation.art.paint import (
    Pixels,
    Points,
    Rng,
    ellipse_points,
    pick,
    polygon,
    trimmed,
)

Pips = dict[Suit, Pixels]

_SIDE_PX = 112


def draw_pips(rng: Rng) -> Pips:
    """A new set of signs: plump or slim, with long or short stems."""
    heart = _heart(rng)
    lobe = rng.uniform(0.13, 0.2) if rng.random() < 0.25 else rng.uniform(0.2, 0.255)
    leaf = max(lobe * 1.05, rng.uniform(0.15, 0.22))
    low = rng.uniform(0.54, 0.62)
    stem = _stem(rng)
    shapes = {
        Suit.HEARTS: [heart],
        Suit.SPADES: [(heart * (1, -1) + (0, 1)) * (1, rng.uniform(0.7, 0.9)), stem],
        Suit.DIAMONDS: [_diamond(rng)],
        Suit.CLUBS: [
            ellipse_points(0.5, leaf, lobe, leaf),
            ellipse_points(leaf, low, leaf, lobe),
            ellipse_points(1 - leaf, low, leaf, lobe),
            ellipse_points(0.5, low, 0.3, lobe / 3),
            ellipse_points(0.5, 0.45, lobe / 2.4, 0.24),
            stem,
        ],
    }
    slimness = rng.uniform(0.78, 1.0)
    pips = {}
    for suit, parts in shapes.items():
        mask = np.zeros((_SIDE_PX + 8, _SIDE_PX + 8), np.uint8)
        for part in parts:
            polygon(mask, part * (_SIDE_PX * slimness, _SIDE_PX) + 4, (255,))
        pips[suit] = trimmed(mask)
    return pips


def plump_club(rng: Rng) -> Pixels:
    """One whose leaves run together, almost into a spade, as on many cheap decks."""
    lobe, low, squat = rng.uniform(0.23, 0.285), rng.uniform(0.54, 0.63), rng.uniform(0.84, 1)
    waist = lobe * rng.uniform(0.6, 1.2)
    leaves = (
        ellipse_points(0.5, lobe, lobe * rng.uniform(0.8, 1), lobe),
        ellipse_points(lobe, low, lobe, lobe),
        ellipse_points(1 - lobe, low, lobe, lobe),
        ellipse_points(0.5, 0.48, waist, waist),
    )
    mask = np.zeros((_SIDE_PX + 8, _SIDE_PX + 8), np.uint8)
    slimness = rng.uniform(0.78, 1.0)
    for part in (*(leaf * (1, squat) for leaf in leaves), _stem(rng)):
        polygon(mask, part * (_SIDE_PX * slimness, _SIDE_PX) + 4, (255,))
    return trimmed(mask)


def strange_pips(rng: Rng) -> Pips:
    """Stars, rings, moons and blocks: the signs of some other game."""
    pips = {}
    for suit in Suit:
        corners, dent = pick(rng, ((5, 0.4), (6, 0.5), (8, 0.55), (2, 1), (16, 1), (16, 1)))
        turn = np.linspace(0, 2 * np.pi, 2 * corners, endpoint=False) + (corners == 2) * np.pi / 4
        reach = np.tile([1, dent], corners)[:, None] * _SIDE_PX / 2
        mask, middle = np.zeros((_SIDE_PX, _SIDE_PX), np.uint8), _SIDE_PX / 2
        polygon(mask, np.column_stack([np.sin(turn), -np.cos(turn)]) * reach + middle, (255,))
        if corners == 16:
            polygon(mask, ellipse_points(middle + pick(rng, (0, 28)), middle, 34, 34), (0,))
        pips[suit] = trimmed(mask)
    return pips


def _heart(rng: Rng) -> Points:
    turn = np.linspace(0, 2 * np.pi, 60)
    x = np.sign(np.sin(turn)) * np.abs(np.sin(turn)) ** rng.uniform(1.5, 3.4)
    cleft, taper = rng.uniform(0.8, 1.7), rng.uniform(3.5, 6.5)
    y = -13 * np.cos(turn) + taper * np.cos(2 * turn)
    y += cleft * (2 * np.cos(3 * turn) + np.cos(4 * turn))
    return np.column_stack([x / 2 + 0.5, (y - y.min()) / np.ptp(y)])


def _diamond(rng: Rng) -> Points:
    turn = np.linspace(0, 2 * np.pi, 41)
    circle = np.column_stack([np.cos(turn), np.sin(turn)])
    pinched = np.sign(circle) * np.abs(circle) ** rng.uniform(2.0, 2.6)
    return np.asarray(pinched * (rng.uniform(0.4, 0.5), 0.5) + 0.5)


def _stem(rng: Rng) -> Points:
    down = np.linspace(0, 1, 8)
    right = np.column_stack(
        [rng.uniform(0.015, 0.05) + rng.uniform(0.03, 0.24) * down**2.5, 0.5 + down / 2]
    )
    return np.asarray(np.vstack([right, right[::-1] * (-1, 1)]) + np.array([0.5, 0]))
