"""A layout as MJCF: a table, the cell's obstacles and places, and parts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, SubElement

import cv2
import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import ConvexHull

from skill2real_ros.config import Cell, Place
from skill2real_ros.config.places import DRAWER
from skill2real_ros.config.seats import Slab
from skill2real_ros.core.driver import Array
from skill2real_ros.sim.robots.model import BASE_HEIGHT, Setting
from skill2real_ros.sim.robots.stock import table_arena
from skill2real_ros.suites.jobs.fixtures import words
from skill2real_ros.suites.jobs.solids import Solid
from skill2real_ros.suites.jobs.workcell import Layout, Workcell

_UP = np.array([0, 0, BASE_HEIGHT])
_PLACE_COLORS = {"bin": ".25 .32 .42 1", "surface": ".3 .38 .32 1", "drawer": ".55 .42 .3 1"}
_FIRM = {"solref": "0.004 1", "solimp": "0.99 0.999 0.001", "friction": "0.6 0.005 0.0001"}
_ROLLING = {"condim": "6", "friction": "0.6 0.005 0.002"}  # or a round part never comes to rest
_UNFELT = {"contype": "0", "conaffinity": "0", "group": "1", "mass": "0"}
_PRINT_PIXELS = 128
_SUNK = 0.01  # what stands on the table collides into it too, or parts fall through thin floors


def setting_of(workcell: Workcell, layout: Layout, folder: Path) -> Setting:
    """Its bodies are `place0`, `piece0`, `fixture0` and so on. Textures are written to `folder`."""
    setting = Setting(_arena(workcell.cell))
    _furnish(setting.world, setting.assets, workcell, layout, folder)
    return setting


def rearrange(model: Any, cell: Cell, layout: Layout) -> None:
    """Stands a compiled model's places and fixtures as another layout has them."""
    places, stands = enumerate(layout.places.values()), enumerate(layout.stands.values())
    poses: list[tuple[str, ArrayLike, float]]
    poses = [(f"place{n}", [*place.center, cell.table], place.yaw) for n, place in places]
    poses += [(f"fixture{n}", stand.position, stand.yaw) for n, stand in stands]
    for name, at, yaw in poses:
        model.body(name).pos = np.add(at, _UP)
        model.body(name).quat = [np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)]


def _arena(cell: Cell) -> Any:
    low, high = np.array([cell.workspace.low, cell.workspace.high])[:, :2]
    size, middle = (*(high - low + 0.1), 0.05), (*(low + high) / 2, BASE_HEIGHT + cell.table)
    arena = table_arena(size, (0.6, 0.005, 0.0001), middle, has_legs=False)
    arena.table_visual.set("material", "table_mat")
    return arena


def _furnish(
    world: Element, assets: Element, workcell: Workcell, layout: Layout, folder: Path
) -> None:
    for box in workcell.cell.obstacles.values():
        middle, size = np.mean([box.low, box.high], axis=0), np.subtract(box.high, box.low)
        _add_slabs(world, [Slab(middle + _UP, tuple(size))], ".3 .3 .3 1")
    for index, place in enumerate(layout.places.values()):
        at = np.add([*place.center, workcell.cell.table], _UP)
        _add_place(_body(world, f"place{index}", at, place.yaw), place)
    kinds = {kind: f"kind{n}" for n, kind in enumerate({p.kind: 0 for p in layout.pieces})}
    has_pegs = any(place.pegs for place in layout.places.values())
    solids = {kind: workcell.solids[kind] for kind in kinds}
    hulls = {kind: s.hulls_for_a_peg if has_pegs else s.hulls for kind, s in solids.items()}
    for kind, name in kinds.items():
        _add_assets(assets, name, solids[kind], hulls[kind], folder)
    for index, piece in enumerate(layout.pieces):
        body = _body(world, f"piece{index}", piece.position + _UP, piece.yaw)
        if piece.tumble is not None:
            body.set("quat", words(np.roll(piece.tumble.as_quat(), 1)))
        solid = solids[piece.kind]
        # A plain cylinder stands on its end unless it is poured.
        rolls = solid.is_round and bool(solid.model.mesh or piece.tumble is not None)
        contact = _FIRM | (_ROLLING if rolls else {})
        _add_part(body, kinds[piece.kind], solid, hulls[piece.kind], contact)
    for index, stand in enumerate(layout.stands.values()):
        body = _body(world, f"fixture{index}", stand.position + _UP, stand.yaw)
        stand.mechanism.add_to(body, assets, f"fixture{index}")


def _body(parent: Element, name: str, position: ArrayLike, yaw: float) -> Element:
    turn = words([np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)])
    return SubElement(parent, "body", name=name, pos=words(position), quat=turn)


def _add_place(body: Element, place: Place) -> None:
    color = _PLACE_COLORS[place.kind]
    for link, slabs in place.slabs().items():
        if link == DRAWER:
            tray = SubElement(body, "body", name=(name := f"{body.get('name')}_drawer"))
            slide = {"type": "slide", "axis": "1 0 0", "damping": "10", "frictionloss": "2"}
            SubElement(tray, "joint", slide, name=name, range=f"0 {place.travel}", limited="true")
            _add_slabs(tray, slabs, color)
        elif slabs:
            _add_slabs(body, slabs, color)
        else:
            size = words([*np.divide(place.size, 2), 0.0003])
            SubElement(body, "geom", _UNFELT, type="box", size=size, rgba=color)


def _add_slabs(body: Element, slabs: Sequence[Slab], color: str) -> None:
    for center, size, yaw, is_round in slabs:
        half = np.divide(size, 2)[int(is_round) :]
        box = {"type": "cylinder" if is_round else "box", "pos": words(center), "size": words(half)}
        box |= {"quat": words([np.cos(yaw / 2), 0, 0, np.sin(yaw / 2)])} if yaw else {}
        sunk = _SUNK if abs(center[2] - size[2] / 2) < 1e-9 else 0.0
        deep = {
            "pos": words(np.add(center, [0, 0, -sunk])),
            "size": words([*half[:-1], half[-1] + sunk]),
        }
        SubElement(body, "geom", box | _FIRM | deep, group="0", density="500")
        SubElement(body, "geom", box | _UNFELT, rgba=color)


def _add_assets(assets: Element, name: str, solid: Solid, hulls: list[Array], folder: Path) -> None:
    model = solid.model
    SubElement(assets, "material", name=name, rgba=words([*model.rgb, 1]), specular="0.15")
    if not solid.skins:  # MuJoCo crashes on a convex mesh that nothing uses
        corners = solid.mesh.triangles.reshape(-1, 3)  # shared vertices would be shaded round
        faces = " ".join(map(str, range(len(corners))))
        SubElement(assets, "mesh", name=name, vertex=words(corners), face=faces, inertia="convex")
    for index, hull in enumerate(hulls if model.mesh else ()):
        SubElement(assets, "mesh", name=f"{name}_{index}", vertex=words(hull))
    for index, skin in enumerate(solid.skins):
        own = f"{name}_skin{index}"
        cv2.imwrite(str(file := folder / f"{own}.png"), skin.image[..., ::-1])
        SubElement(assets, "texture", name=own, type="2d", file=str(file))
        SubElement(assets, "material", name=own, texture=own, specular="0.15")
        kept = np.arange(max(2, len(skin.corners))) % len(skin.corners)  # a mesh has 4 vertices
        drawn = {"vertex": words(skin.corners[kept]), "texcoord": words(skin.spots[kept])}
        faces = " ".join(map(str, range(3 * len(kept))))
        SubElement(assets, "mesh", drawn, name=own, face=faces, inertia="shell")
    if model.label:
        cv2.imwrite(str(file := folder / f"{name}.png"), _print(solid))
        SubElement(assets, "texture", name=name, type="2d", file=str(file))
        SubElement(assets, "material", name=f"{name}_label", texture=name, specular="0.15")


def _add_part(
    body: Element, name: str, solid: Solid, hulls: list[Array], contact: dict[str, str]
) -> None:
    model, half = solid.model, solid.size / 2
    SubElement(body, "joint", name=body.attrib["name"], type="free", damping="0.0005")
    if model.mesh:
        shapes = [{"type": "mesh", "mesh": f"{name}_{n}"} for n in range(len(hulls))]
    else:
        kind, size = ("box", half) if model.box else ("cylinder", half[1:])
        shapes = [{"type": kind, "size": words(size), "pos": f"0 0 {half[2]}"}]
    is_uneven = bool(model.mesh) and len(solid.steps) > 1
    shares = [ConvexHull(hull).volume for hull in hulls] if is_uneven else [1.0] * len(shapes)
    for shape, share in zip(shapes, shares, strict=True):
        mass = model.mass * share / sum(shares)
        SubElement(body, "geom", shape | contact, group="0", mass=str(mass))
    for drawn in [f"{name}_skin{n}" for n in range(len(solid.skins))] or [name]:
        SubElement(body, "geom", _UNFELT, type="mesh", mesh=drawn, material=drawn)
    if model.label:
        sticker = words([*half[:2] * (0.9 if model.box else 0.7), 0.0001])
        top = {"type": "box", "size": sticker, "pos": f"0 0 {solid.size[2]}"}
        SubElement(body, "geom", top | _UNFELT, material=f"{name}_label")


def _print(solid: Solid) -> Array:
    """It reads along the part's x, with its top toward y."""
    paper, text, font = (
        255 * np.array(solid.model.rgb[::-1]),
        solid.model.label,
        cv2.FONT_HERSHEY_DUPLEX,
    )
    image = np.full((_PRINT_PIXELS, _PRINT_PIXELS, 3), paper, np.uint8)
    scale = 0.72 * _PRINT_PIXELS / max(cv2.getTextSize(text, font, 1, 1)[0])
    (width, height), _ = cv2.getTextSize(text, font, scale, 1)
    corner = ((_PRINT_PIXELS - width) // 2, (_PRINT_PIXELS + height) // 2)
    ink = (20,) * 3 if paper.mean() > 110 else (240,) * 3
    if solid.model.underlined:
        line = round(0.93 * _PRINT_PIXELS)
        cv2.line(image, (0, line), (_PRINT_PIXELS, line), ink, _PRINT_PIXELS // 8)
    return cv2.putText(image, text, corner, font, scale, ink, round(3 * scale), cv2.LINE_AA)
