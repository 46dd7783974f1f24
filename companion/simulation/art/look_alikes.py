"""Drawn things that are about the size and shape of a card back, and are none."""

import cv2
import numpy as np

from companion.simulation.art.lettering import written
from companion.simulation.art.paint import (
    WHITE,
    Colour,
    Pixels,
    Rng,
    any_colour,
    ellipse_points,
    filled,
    pick,
    polygon,
    resized,
    stamp,
)

_SIZE_WH = _WIDTH, _HEIGHT = 120, 168
_WORDS = (
    *("MINTS", "Tea", "CRUNCH", "Matches", "NOTES", "Cocoa", "SOAP", "Raisins", "FRESH", "Oaty"),
    *("PLAYING CARDS", "Poker", "STANDARD", "Crayons", "GUM", "Tissues", "BRIDGE", "Zing", "250 g"),
)
_MAT_WORDS = ("DECK", "DISCARD", "FLOP", "TURN", "RIVER", "BET", "PAYS 3 TO 2", "ANTE", "1", "2")
_BOLD_INKS: tuple[Colour, ...] = (
    *((40, 35, 205), (30, 25, 150), (40, 205, 240), (190, 100, 20), (60, 160, 50)),
    *((30, 40, 70), (25, 25, 25), (20, 120, 240), (240, 240, 240)),
)


def draw_packet(rng: Rng, picture: Pixels) -> Pixels:
    """A brand's name, a part of the picture, bands of colour and small print. Never symmetrical."""
    ground = _ink(rng)
    packet = filled(_SIZE_WH, ground)
    for _ in range(int(rng.integers(0, 3))):
        left, right = rng.uniform(0, _HEIGHT) + rng.normal(0, 9, 2)
        depth = rng.uniform(8, 70)
        band = [(0, left), (_WIDTH, right), (_WIDTH, right + depth), (0, left + depth)]
        polygon(packet, band, _ink(rng))
    if rng.random() < 0.75:
        mask = np.zeros((_HEIGHT, _WIDTH), np.uint8)
        shape = ellipse_points(*rng.uniform((35, 80, 25, 25), (85, 140, 75, 65)))
        polygon(mask, shape[4 :: pick(rng, (1, 8))], (255,))
        cv2.copyTo(resized(picture, *_SIZE_WH), mask, packet)
    if sideways := rng.random() < 0.35:
        packet = np.rot90(packet).copy()
    height, width = packet.shape[:2]
    top, tall = rng.uniform(0.04, 0.4) * height, rng.uniform(18, 48)
    light = packet[int(top) : int(top + tall)].mean() < 140
    name = resized(written(pick(rng, _WORDS)), width * rng.uniform(0.6, 0.93), tall)
    name = np.pad(name, 4)
    for weight, pale in ((7, not light), (int(rng.integers(1, 5)), light))[pick(rng, (0, 1)) :]:
        ink = any_colour(rng, 215) if pale else any_colour(rng, 0, 130)
        stamp(packet, cv2.dilate(name, np.ones((weight, weight), np.uint8)), width / 2, top, ink)
    for _ in range(int(rng.integers(1, 6))):
        words = resized(written(pick(rng, _WORDS)), rng.uniform(20, 80), rng.uniform(5, 15))
        stamp(packet, words, rng.uniform(0.2, 0.8) * width, rng.uniform(0, height), _ink(rng))
    return np.rot90(packet, -1).copy() if sideways else packet


def draw_phone(rng: Rng, picture: Pixels) -> Pixels:
    """Dark glass, a lit screen, or its case with a lens."""
    kind, dark = rng.random(), (int(rng.integers(5, 50)),) * 3
    phone = filled(_SIZE_WH, dark if kind < 0.8 else _ink(rng))
    if kind < 0.4:
        phone[8:-8, 6:-6] = resized(picture, _WIDTH - 12, _HEIGHT - 16) * rng.uniform(0, 0.25)
    elif kind < 0.7:
        phone[8:-8, 6:-6] = resized(picture, _WIDTH - 12, _HEIGHT - 16)
        for row, column in np.ndindex(int(rng.integers(0, 7)), 4):
            cv2.rectangle(phone, (12 + 25 * column, 16 + 22 * row, 19, 13), _ink(rng), -1)
    else:
        polygon(phone, ellipse_points(26, 20, *rng.uniform(8, 18, 2)), (70, 65, 60))
    return cv2.rectangle(phone, (0, 0), _SIZE_WH, (int(rng.integers(20, 200)),) * 3, 3)


def draw_other_games_card(rng: Rng, picture: Pixels) -> Pixels:
    """Face up: a big number on a colour, or a picture above some rules."""
    card, ink = filled(_SIZE_WH, WHITE if rng.random() < 0.8 else _ink(rng)), _ink(rng)
    card[8:-8, 8:-8] = ink
    if rng.random() < 0.35:
        card[24:88, 14:-14], card[94:-14, 14:-14] = resized(picture, _WIDTH - 28, 64), 235
        for top in (11, *range(98, _HEIGHT - 22, 11)):
            stamp(card, resized(written(pick(rng, _WORDS)), 80, 8), _WIDTH / 2, top, (30, 30, 30))
        return card
    oval = ellipse_points(0, 0, 44, 62) @ [(1, 0), (-rng.uniform(0, 0.4), 1)] + (60, 84)
    polygon(card, oval, WHITE)
    if hollow := rng.random() < 0.4:
        polygon(card, (oval - (60, 84)) * 0.9 + (60, 84), ink)
    figure = cv2.dilate(written(pick(rng, [*"0123456789", "+2", "+4"])), np.ones((4, 4), np.uint8))
    stamp(card, resized(figure, 40, 56), 60, 56, WHITE if hollow else ink)
    for _ in range(2):
        stamp(card, resized(figure, 14, 20), 22, 13, WHITE)
        card = card[::-1, ::-1].copy()
    return card


def draw_mat_box(rng: Rng, emblem: Pixels) -> Pixels:
    """The ink of a place for a card, as a game mat prints it. `emblem` is a mask."""
    box = np.zeros((_HEIGHT, _WIDTH), np.uint8)
    box[6:-6, 6:-6] = pick(rng, (0, 0, 0, 40, 90, 200))
    for inset in (6, 14)[: pick(rng, (1, 1, 2))]:
        corner = _WIDTH - inset, _HEIGHT - inset
        cv2.rectangle(box, (inset, inset), corner, (255,), int(rng.integers(2, 9)))
    if (kind := rng.random()) < 0.7:
        width, height = int(rng.integers(40, 90)), int(rng.integers(14, 30))
        sign = written(pick(rng, _MAT_WORDS))
        if kind < 0.35:
            sign, height = emblem, width
        top, left = (_HEIGHT - height) // 2, (_WIDTH - width) // 2
        box[top : top + height, left : left + width] ^= resized(sign, width, height)
    return box


def _ink(rng: Rng) -> Colour:
    return pick(rng, _BOLD_INKS) if rng.random() < 0.65 else any_colour(rng)
