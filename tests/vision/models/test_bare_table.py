import numpy as np

from companion.simulation.art.paint import project
from companion.simulation.scenes.layouts import footprint
from companion.vision.models.bare_table import printed_regions
from tests.scenes import Scene


def test_every_card_is_looked_at_once_and_most_of_the_table_is_not():
    scene = Scene(size_wh=(1280, 704))
    piles = scene.up("AC AD AH AS", -3, 1), scene.up("KH", 3, -2, angle=1), scene.up("2D", 3.5, -1)
    looks = np.zeros((704, 1280), int)
    for left, top, right, bottom in printed_regions(scene.photo(*piles), 32):
        looks[top:bottom, left:right] += 1
    corners = footprint([pose for pile in piles for pose in pile.poses])
    x, y = project(scene.setting.view, corners).astype(int).T
    assert looks[y, x].all()
    assert looks.max() == 1 and looks.mean() < 0.25
