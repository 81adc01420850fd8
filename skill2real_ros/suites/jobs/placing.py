"""Parts and fixtures whose poses a task gives."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
from scipy.spatial.transform import Rotation

from skill2real_ros.config.job import JobTask
from skill2real_ros.suites.jobs.arranging import Arranger, Piece, Stand


def jittered(task: JobTask, random: np.random.Generator | None) -> JobTask:
    """All shift together, so that what touched still does. Each turns by itself."""
    if not (random and task.placed):
        return task
    shift, turn = random.uniform(-1, 1, 2) * task.jitter[0], task.jitter[1]
    placed = [
        own.model_copy(
            update={"at": tuple(own.at + shift), "yaw": own.yaw + random.uniform(-turn, turn)}
        )
        for own in task.placed
    ]
    return task.model_copy(update={"placed": placed})


def placed_stands(task: JobTask, stands: Mapping[str, Stand]) -> dict[str, Stand]:
    return dict(stands) | {
        own.name: replace(stand, position=np.array([*own.at, stand.position[2]]), yaw=own.yaw)
        for own in task.placed
        if (stand := stands.get(own.name))
    }


def placed_pieces(task: JobTask, arranger: Arranger) -> list[Piece]:
    pieces, cell = [], arranger.cell
    for own in (own for own in task.placed if own.name in arranger.solids):
        solid, turn = arranger.solids[own.name], Rotation.from_euler("xyz", [*own.tilt, own.yaw])
        floors = [p.level for p in cell.places.values() if p.covers([*own.at, cell.table])]
        lowest = turn.apply(np.array(solid.mesh.convex_hull.vertices))[:, 2].min()
        x, y = own.at - turn.apply([0, 0, solid.size[2] / 2])[:2]
        position = np.array([x, y, cell.table + max([own.above, *floors]) - lowest])
        pieces.append(Piece(own.name, position, own.yaw, turn if any(own.tilt) else None, False))
    return pieces
