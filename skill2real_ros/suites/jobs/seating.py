"""Parts that start in seats, or another way up than they are modelled."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config import Place
from skill2real_ros.config.seats import Rest
from skill2real_ros.core.files import invalid_file
from skill2real_ros.core.geometry import to_array, transform
from skill2real_ros.core.names import plain
from skill2real_ros.core.types import Seat
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.suites.jobs.arranging import Piece
from skill2real_ros.suites.jobs.rests import turn_to
from skill2real_ros.suites.jobs.solids import Solid


def turned(piece: Piece, solid: Solid, rest: Rest | None) -> Piece:
    """It keeps its spot and its yaw."""
    if not rest or (turn := turn_to(solid, rest)).magnitude() < 1e-6:
        return piece
    turn = Rotation.from_euler("z", piece.yaw) * turn
    box = bounding_box(turn.apply(np.array(solid.mesh.vertices)))
    position = piece.position - [box.center.x, box.center.y, box.bottom]
    return replace(piece, position=position, tumble=turn, is_poured=False)


def is_snug(place: Place, kinds: Sequence[str], solids: Mapping[str, Solid]) -> bool:
    """Whether its one part cannot lie in it at just any yaw."""
    is_alone = place.kind == "bin" and len(kinds) == 1
    return is_alone and 2 * solids[kinds[0]].radius > min(place.size)


def seated(
    kinds: Sequence[str],
    place: Place,
    table: float,
    solids: Mapping[str, Solid],
    starts: Mapping[str, Rest],
    source: Path,
) -> list[Piece]:
    """Each in the smallest free pocket that takes it, or in the next cell or on the next peg."""
    seats = place.seats()
    free = [(seat, layer) for layer in range(seats[0].layers) for seat in seats]
    if place.pockets:
        free.sort(key=lambda own: own[0].box.length * own[0].box.width)
    pieces = []
    for kind in kinds:
        solid, rest = solids[kind], starts.get(kind) or place.rests
        corners = turn_to(solid, rest or "right way up").apply(np.array(solid.mesh.vertices))
        sunk = corners[corners[:, 2] < corners[:, 2].min() + place.depth]
        box = bounding_box(sunk if place.pockets and len(sunk) > 8 else corners)
        fitting = [own for own in free if _takes(own[0], kind, box.length, box.width)]
        if not fitting:
            raise invalid_file(source, f"`inside` has a {kind} for which no seat is left that fits")
        free.remove(chosen := fitting[0])
        seat, layer = chosen
        spot = to_array(seat.box.center.with_z(seat.box.bottom + layer * np.ptp(corners[:, 2])))
        yaw = place.yaw + seat.box.yaw - box.yaw
        pieces.append(turned(Piece(kind, transform(place.pose(table), spot), yaw), solid, rest))
    return pieces


def _takes(seat: Seat, kind: str, length: float, width: float) -> bool:
    fits = seat.kind == "peg" or (length < seat.box.length and width < seat.box.width)
    return fits and seat.takes in ("", plain(kind))
