"""What a scene has to practise with: its things, their sizes, and their regions and joints.

Sizes are measured on the built scene, along the world's axes, from each thing's origin.
"""

from itertools import product
from typing import Any, Literal

import cv2
import mujoco
import numpy as np
import platformdirs
from filelock import FileLock

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import Schema, invalid_file
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.suites.libero.scene import LiberoScene, LiberoTask
from skill2real_ros.suites.libero.suite import sections_of

_VERSION = 1  # part of the cache key
_PLACEMENTS = 4  # some things are turned at random
_THIN = 0.02  # metres
_CORNERS = np.array(list(product((-1, 1), repeat=3)))
_SIDES = ((0, -1), (0, 1), (-1, 0), (1, 0))
Triple = tuple[float, float, float]


class Site(Schema):
    """A named region of a thing."""

    name: str  # without the thing's
    kind: Literal["surface", "slope", "hollow", "drawer", "cavity"]
    size: Triple
    center: Triple
    floor: float  # the height at which things come to rest in it


class Item(Schema):
    name: str
    kind: str  # as its task file declares it
    category: str
    fixed: bool
    spot: tuple[float, float] | None  # in the table's regions; None if it starts on something
    yaw: float  # of a fixture
    low: Triple
    high: Triple
    outline: tuple[float, float]  # length and width, however it is turned
    swept: tuple[float, float, float, float]  # its footprint over its joints' travel
    front: tuple[int, int] | None  # the side from which it is used, if it has one
    joint: Literal["none", "drawers", "door", "knob"]
    sites: list[Site]

    @property
    def size(self) -> Array:
        return np.subtract(self.high, self.low)

    @property
    def core(self) -> Array:
        """Length, width and height, without a long handle on one side."""
        even = np.sort(2 * np.minimum(self.high, np.negative(self.low))[:2])[::-1]
        return np.array(
            [*(even if even[0] < 0.7 * self.outline[0] else self.outline), self.size[2]]
        )


class Stock(Schema):
    problem: str
    table: str
    table_category: str
    base: tuple[float, float]  # of the robot, in the table's regions
    hand: Triple  # where it starts: likewise, and above the table
    items: list[Item]
    stacked: list[list[str]]  # initial predicates of things that do not start on the table


def stock_of(task: LiberoTask) -> Stock:
    """Building a scene takes a second, so the answer is kept on disk."""
    path = platformdirs.user_cache_path("skill2real") / f"stock-{_VERSION}-{task.layout[:16]}.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(path.with_suffix(".lock"), timeout=300):
        if not path.exists():
            write_whole(path, _measure(task).model_dump_json().encode())
    return Stock.model_validate_json(path.read_text())


def _measure(task: LiberoTask) -> Stock:
    sections, scene = sections_of(task.bddl), LiberoScene(task)
    regions = {
        f"{fields[':target'][0]}_{name}": fields
        for name, *rest in sections[":regions"]
        for fields in [{field[0]: field[1:] for field in rest}]
    }
    starts = [state for state in sections[":init"] if state[0] in ("on", "in")]
    standing = {s[1]: regions[s[2]] for s in starts if ":ranges" in regions.get(s[2], ())}
    if not standing:
        raise invalid_file(task.path, "nothing in it starts on a table")
    table = next(iter(standing.values()))[":target"][0]
    declared = sections[":fixtures"] + sections[":objects"]
    kinds = {
        name: declared[declared.index("-", declared.index(name)) + 1]
        for name in (table, *scene.things)
    }

    seen: dict[str, list[Array]] = {name: [] for name in scene.things}
    for placement in range(1, _PLACEMENTS + 1):
        scene.reset(task, 0, placement)
        _set_joints(scene, 0.0)
        for name in scene.things:
            seen[name].append(_boxes(scene, name))
    items = [
        _item(scene, name, kinds[name], np.vstack(boxes), standing.get(name), list(regions))
        for name, boxes in seen.items()
    ]
    origin = scene.table_origin
    return Stock(
        problem=sections["problem"][0],
        table=table,
        table_category=kinds[table],
        base=(scene.data.body(scene.base_body).xpos - origin)[:2].tolist(),
        hand=(scene.data.site(scene.tool_site).xpos - origin).tolist(),
        items=items,
        stacked=[state for state in starts if state[1] not in standing],
    )


def _item(
    scene: LiberoScene, name: str, kind: str, boxes: Array, start: Any, regions: list[str]
) -> Item:
    swept = []
    for share in np.linspace(1, 0, 6):
        _set_joints(scene, share)
        swept.append(_boxes(scene, name))
    reach = np.vstack([boxes, *swept])
    walls = _boxes(scene, name, moving=False)
    flat = corners_of(scene, name)[..., :2].reshape(-1, 2).astype(np.float32)
    own = [region for region in regions if region.startswith(f"{name}_")]
    sites, fronts = (
        zip(*[_site(scene, name, r, walls) for r in own], strict=True) if own else ((), ())
    )
    spot, yaw = None, 0.0
    if start:
        spot = np.array(start[":ranges"][0][0], float).reshape(2, 2).mean(axis=0).tolist()
        yaw = float(np.array(start.get(":yaw_rotation", [0]), float).mean())
    kinds = {site.kind for site in sites}
    jointed = any(part.startswith(f"{name}/") for part in scene.parts)
    joint = "drawers" if "drawer" in kinds else "door" if "cavity" in kinds else "knob"
    return Item.model_validate(
        {
            "name": name,
            "kind": kind,
            "category": scene.category(name),
            "fixed": name not in scene.movable,
            "spot": spot,
            "yaw": yaw,
            "low": boxes[:, 0].min(axis=0).tolist(),
            "high": boxes[:, 1].max(axis=0).tolist(),
            "outline": sorted(cv2.minAreaRect(flat)[1], reverse=True),
            "swept": [*reach[:, 0, :2].min(axis=0), *reach[:, 1, :2].max(axis=0)],
            "front": next(filter(None, fronts), None),
            "joint": joint if jointed else "none",
            "sites": sites,
        }
    )


def _site(
    scene: LiberoScene, thing: str, region: str, walls: Array
) -> tuple[Site, tuple[int, int] | None]:
    """A region, and the side from which it is reached unless that is from above."""
    model, placed = scene.model, scene.data.site(region)
    axes, half = placed.xmat.reshape(3, 3), model.site(region).size
    center = placed.xpos - scene.data.xpos[scene.things[thing]]

    def is_walled(direction: tuple[int, ...]) -> bool:
        line = center + np.linspace(0, 0.3, 300)[:, None, None] * direction
        return bool(((line > walls[:, 0]) & (line < walls[:, 1])).all(axis=2).any())

    open_sides = [side for side in _SIDES if not is_walled((*side, 0))]
    size = 2 * np.abs(axes) @ half
    kind, front = "surface" if size[2] < _THIN else "hollow", None
    if np.abs(axes[2]).max() < 0.95:
        normal = axes[:, np.abs(axes[2]).argmax()]
        kind, front = "slope", max(_SIDES, key=lambda side: normal[:2] @ side * normal[2])
    elif is_walled((0, 0, 1)) and 0 < len(open_sides) < len(_SIDES):
        slides = model.body_weldid[model.site(region).bodyid[0]] != 0
        kind, front = "drawer" if slides else "cavity", open_sides[0]
    below = ((walls[:, 0, :2] < center[:2]) & (center[:2] < walls[:, 1, :2])).all(axis=1)
    floor = walls[below & (walls[:, 1, 2] < center[2] + _THIN), 1, 2].max(
        initial=walls[..., 2].min()
    )
    if kind == "drawer":
        floor = center[2] - size[2] / 2
    fields = {"name": region.removeprefix(f"{thing}_"), "kind": kind, "floor": floor}
    return Site.model_validate(fields | {"size": list(size), "center": list(center)}), front


def _set_joints(scene: LiberoScene, share: float) -> None:
    for joint in scene.parts.values():
        opened = max(scene.model.jnt_range[joint], key=abs)
        scene.data.qpos[scene.model.jnt_qposadr[joint]] = share * opened
    mujoco.mj_kinematics(scene.model, scene.data)


def _boxes(scene: LiberoScene, thing: str, moving: bool = True) -> Array:
    """The lower and upper corner of each collision shape: (shapes, 2, 3)."""
    corners = corners_of(scene, thing, moving)
    return np.stack([corners.min(axis=1), corners.max(axis=1)], axis=1)


def corners_of(scene: LiberoScene, thing: str, moving: bool = True) -> Array:
    model, data, root = scene.model, scene.data, scene.things[thing]
    bodies = model.geom_bodyid
    own = (model.body_rootid[bodies] == root) & (model.geom_group == 0)
    if not moving:
        own &= model.body_weldid[bodies] == model.body_weldid[root]
    local = model.geom_aabb[own, None, :3] + _CORNERS * model.geom_aabb[own, None, 3:]
    corners = local @ data.geom_xmat[own].reshape(-1, 3, 3).swapaxes(1, 2)
    return corners + (data.geom_xpos[own] - data.xpos[root])[:, None]
