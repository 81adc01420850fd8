"""Pockets, pegs and grids in a cell's file."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError

from skill2real_ros.config import Place, load_cell
from skill2real_ros.core.geometry import inverse, transform

TRAY = {"center": (0.4, 0.0), "size": (0.1, 0.1), "depth": 0.01}
MAT = {"kind": "surface", "center": (0.4, 0.0), "size": (0.15, 0.2)}
KIT = load_cell("shop").places["kit tray"]


@pytest.mark.parametrize(
    ("place", "why"),
    [
        (TRAY | {"pockets": [{"at": (0.4, 0.0), "diameter": 0.02}]}, "own middle"),
        (TRAY | {"pockets": [{"diameter": 0.02}, {"at": (0.01, 0), "diameter": 0.02}]}, "overlap"),
        (TRAY | {"pockets": [{"diameter": 0.02, "size": (0.02, 0.02)}]}, "one of size and"),
        (TRAY | {"pockets": [{"diameter": 31}]}, "if it is in mm, write 0.031"),
        (TRAY | {"pegs": [{"diameter": 0.01, "height": 0.02}]}, "pegs stand on a surface"),
        (MAT | {"pockets": [{"diameter": 0.02}]}, "pockets are cut in a bin"),
        (MAT | {"grid": {"rows": 3, "columns": 4, "pitch": (0.06, 0.05)}}, "beyond `size`"),
        (MAT | {"rests": "sideways"}, "right way up"),
    ],
)
def test_seats_that_cannot_be_are_refused(place, why):
    with pytest.raises(ValidationError, match=why):
        Place.model_validate(place)


def test_a_grid_fills_its_place_row_by_row():
    seats = Place.model_validate(MAT | {"grid": {"rows": 3, "columns": 4, "layers": 2}}).seats()
    spots = np.array([(seat.box.center.x, seat.box.center.y) for seat in seats])
    assert spots[[0, 1, -1]] == pytest.approx(np.array([(-50, -75), (-50, -25), (50, 75)]) / 1000)
    assert len(seats) == 12 and {seat.layers for seat in seats} == {2}


@given(st.floats(-0.073, 0.073), st.floats(-0.098, 0.098))
def test_a_plate_is_solid_but_for_its_pockets(x, y):
    def within(pocket):
        off = np.abs(np.subtract((x, y), pocket.at))
        if pocket.diameter:
            return pocket.diameter / 2 - np.hypot(*off)
        return (pocket.extents / 2 - off).min()

    point, depth = np.array([x, y, KIT.rim - 0.001]), max(map(within, KIT.pockets))
    is_solid = any(
        (np.abs(transform(inverse(slab.pose), point)) <= np.divide(slab.size, 2) + 1e-6).all()
        for slab in KIT.slabs()["body"]
    )
    assert -0.0003 < depth < 1e-5 or is_solid == (depth < 0)
