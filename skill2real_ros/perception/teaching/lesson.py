"""Views of one object, and the catalogue that takes them."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np

from skill2real_ros.config import Cell
from skill2real_ros.config.job import PartModel
from skill2real_ros.config.suction import TRIPS, Suction
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import sha256, share_dir
from skill2real_ros.core.names import plain
from skill2real_ros.core.outputs import owning, require_folder, write_whole
from skill2real_ros.core.types import Box
from skill2real_ros.perception.heaps.relief import THINNEST
from skill2real_ros.perception.measurement import bounding_box
from skill2real_ros.perception.recognition import catalogue as stored
from skill2real_ros.perception.recognition.catalogue import Catalogue, Item
from skill2real_ros.perception.recognition.recognizer import size_of
from skill2real_ros.perception.recognition.taught_parts import Sighting
from skill2real_ros.perception.recognition.template_matching import SURE, TemplateMatcher
from skill2real_ros.perception.recognition.top_views import TopView
from skill2real_ros.perception.registration.shapes import Shape, ShapeSpec
from skill2real_ros.perception.registration.surfaces import PartSurface
from skill2real_ros.perception.sealing import has_seat
from skill2real_ros.perception.segmentation import Cluster

MAX_VIEWS = 24
_TOO_THIN = THINNEST - 0.0003  # as measured
Clash = Literal["refuse", "replace", "add"]  # with a name that is taught already
_KNOWN = 0.92  # a plan this like a kept one adds nothing
_MOST_PLANS, _MOST_CROPS = 36, 24
_TOO_ALIKE, _COMPARED = SURE, 6
_SAFETY = 2.0  # times a part's weight that a cup should pull
_JAW_PLAY = 0.004
_CRUMB = 0.013  # metres; a 15 mm cube measures more
_LONGEST_NAME = 60
_IN_NAMES = " _-+.'\u2019\u00a0\u200c\u200d"  # beside letters; Hindi and Persian have joiners
_Thing = TypeVar("_Thing")
_SOURCE = "Views of objects, named by whoever taught them"


@dataclass(frozen=True)
class View:
    """One way in which the object lay, by every camera that saw it."""

    plans: list[TopView]
    crops: list[Array]
    size: tuple[float, float, float]
    extents: Array  # as a `Sighting` has them


@dataclass(frozen=True)
class Lesson:
    name: str
    views: Sequence[View]
    synonyms: Sequence[str] = ()
    surface: PartSurface | None = None  # if it is taught from CAD
    model: PartModel | None = None  # if it is a job's
    shape: Shape | None = None  # of a fixture, whose views then have no plans


def without_crumbs(boxes: Mapping[_Thing, Box]) -> list[_Thing]:
    """A thing that is alone is the part, however small."""
    return [thing for thing, box in boxes.items() if len(boxes) == 1 or size_of(box)[0] > _CRUMB]


def view_of(cluster: Cluster, frames: Mapping[str, Frame], support: float) -> View:
    """It is taken to lie upright as the first camera sees it."""
    x, y, _ = next(iter(frames.values())).base_from_camera[:3, 0]
    up = float(np.arctan2(x, -y))
    seen = Sighting(cluster, frames, support)
    plans = [replace(plan, up=up) for plan in seen.plans]
    size = size_of(bounding_box(cluster.points, support))
    if not plans or not seen.crops:
        why = "over 0.37 m long" if size[0] > 0.37 else "too small in the images; bring it nearer"
        raise Skill2RealError(ErrorCode.NOT_FOUND, f"what stands there is {why}")
    return View(plans, seen.crops, size, seen.extents)


def require_teachable(folder: Path, name: str, synonyms: Sequence[str], clash: Clash) -> None:
    """Ask before anyone is troubled for views."""
    require_folder(folder)
    if folder.resolve().parent == share_dir() / "catalogues":
        raise invalid(f"{folder} ships with the package; teach into a copy, or into a new folder")
    for word in (name, *synonyms):
        if not _is_name(word.strip()):
            raise invalid(f"{word[:80]!r} is no name: use up to 60 letters, digits and spaces")
    catalogue = _opened(folder)
    own = _key(catalogue, name)
    if own and clash == "refuse":
        raise invalid(f"{own!r} is already taught in {folder}; say --replace, or --add views to it")
    if clash == "add" and own not in catalogue.plans:
        raise invalid(f"{folder} has no plan views of {name!r} to add to")
    if others := catalogue.resolve(name) - {own}:
        raise invalid(f"{name!r} is already taught in {folder}, as a synonym of {min(others)!r}")
    for other in {_key(catalogue, synonym) for synonym in synonyms} - {"", own}:
        raise invalid(f"{other!r} is already taught in {folder}, so it cannot be a synonym")


def teach(
    folder: Path, lesson: Lesson, clash: Clash = "refuse", cell: Cell | None = None
) -> list[str]:
    """Returns warnings, some of which need the `cell` that it is for."""
    if cell and plain(lesson.name) in map(plain, cell.places):
        raise invalid(f"{lesson.name!r} is already the name of one of the cell's places")
    with owning(folder, "another lesson"):
        require_teachable(folder, lesson.name, lesson.synonyms, clash)
        catalogue = _opened(folder)
        name = _key(catalogue, lesson.name) or plain(lesson.name)
        old, adds = catalogue.items.get(name), clash == "add"
        plans = _distinct(catalogue.plans[name] if adds else [], lesson.views)
        crops = [*(v.crops[0] for v in lesson.views), *(catalogue.crops(name) if adds else [])]
        crops += [crop for view in lesson.views for crop in view.crops[1:]]
        earlier = [catalogue.extents.get(name, np.sort(old.size))] if old and adds else []
        extents = np.vstack([*earlier, *(view.extents for view in lesson.views)])
        surface = lesson.surface or (catalogue.surfaces.get(name) if adds else None)
        synonyms = [*(old.synonyms if old and adds else []), *map(plain, lesson.synonyms)]
        # New names for new content, so that the index never points at half a lesson.
        prefix = name.replace(" ", "_").encode()[:200].decode(errors="ignore")  # within NAME_MAX
        archive = stored.fixture_archive(lesson.shape) if lesson.shape else b""
        stem = f"{prefix}-{sha256(archive + b''.join(p.color.tobytes() for p in plans))[:6]}"
        item = Item(
            crops=f"{stem}.webp",
            size=old.size if old and adds else np.round(lesson.views[0].size, 4).tolist(),
            synonyms=list(dict.fromkeys(synonyms)),
            shape=ShapeSpec(surfaces=f"{stem}.npz", fixed=True) if archive else None,
            plans=None if archive else f"{stem}.npz",
        )
        if not old and len(catalogue.items) >= stored.MAX_OBJECTS:
            raise invalid(f"a catalogue holds up to {stored.MAX_OBJECTS:,} objects")
        stored.save_crops(folder / item.crops, crops[:_MOST_CROPS])
        if archive:
            write_whole(folder / f"{stem}.npz", archive)
        else:
            stored.save_geometry(folder / f"{stem}.npz", stored.Geometry(plans, extents, surface))
        stored.save_index(folder, catalogue.source or _SOURCE, catalogue.items | {name: item})
        items = (catalogue.items | {name: item}).values()
        used = {file for other in items for file in _files(other)}
        for file in _files(old) - used if old else ():
            if re.fullmatch(r"[^/]+-[0-9a-f]{6}\.(webp|npz)", file):  # as a lesson names them
                (folder / file).unlink(missing_ok=True)
    jaws = cell.profile.gripper.max_width if cell else 0.0
    cup = _unsealable(name, lesson, cell.profile.suction) if cell and cell.profile.suction else []
    return _warnings(name, plans, lesson.views, catalogue, jaws) + cup


def _unsealable(name: str, lesson: Lesson, cup: Suction) -> list[str]:
    warnings, views = [], lesson.views
    if bare := sum(not any(has_seat(plan, cup.diameter) for plan in view.plans) for view in views):
        how = "" if bare == len(views) else f" as it lay in {bare} of {len(views)} views"
        why = f"it shows no flat spot {1000 * cup.diameter:.0f} mm across, without a hole"
        warnings.append(f"the cup cannot take the {name}{how}: {why}")
    if model := lesson.model:
        pull, weight = cup.pull * (1 - model.porosity), 9.81 * model.mass
        if 1 - model.porosity < TRIPS:
            warnings.append(f"the cup cannot take the {name}: it is too porous to trip the switch")
        elif pull < _SAFETY * weight:
            why = (
                f"it weighs {weight:.1f} N, and the cup should carry {pull / _SAFETY:.1f} N at most"
            )
            warnings.append(f"the {name} is too heavy for the cup: {why}")
    return warnings


def _files(item: Item) -> set[str]:
    return {item.crops, item.plans or "", item.shape.surfaces if item.shape else ""}


def _is_name(word: str) -> bool:
    whole = unicodedata.normalize("NFC", word)
    fits = all(unicodedata.category(char)[0] in "LMN" or char in _IN_NAMES for char in whole)
    return fits and whole[:1].isalnum() and len(whole) <= _LONGEST_NAME


def _opened(folder: Path) -> Catalogue:
    if (folder / stored.INDEX).exists():
        return stored.load_catalogue(folder)
    return Catalogue({}, "", {}, {}, {}, "")


def _key(catalogue: Catalogue, name: str) -> str:
    return next((key for key in catalogue.items if plain(key) == plain(name)), "")


def _distinct(earlier: Sequence[TopView], views: Sequence[View]) -> list[TopView]:
    """A view that resembles an earlier one learns from that which way is up."""
    kept = list(earlier)
    for view in (view for view in views if view.plans):
        likest = TemplateMatcher({"it": kept}).ranking(view.plans)
        up = likest[0].up if likest and likest[0].score > SURE - 0.15 else view.plans[0].up
        for plan in view.plans:
            ranking = TemplateMatcher({"it": kept}).ranking([plan])
            if not ranking or ranking[0].score < _KNOWN:
                kept.append(replace(plan, up=up))
    return kept[:_MOST_PLANS]


def _warnings(
    name: str, plans: Sequence[TopView], views: Sequence[View], others: Catalogue, jaws: float
) -> list[str]:
    matcher = TemplateMatcher({other: own for other, own in others.plans.items() if other != name})
    scores = {reading.name: reading.score for reading in matcher.ranking(plans[:_COMPARED])}
    warnings = [
        f"the {name} and the {other} are too alike to tell apart ({score:.2f}); "
        "where the robot is in doubt, it leaves the part"
        for other, score in scores.items()
        if score >= _TOO_ALIKE
    ]
    width = min(view.size[1] for view in views)
    if jaws and width > jaws - _JAW_PLAY:
        sizes = f"{1000 * width:.0f} mm at its narrowest; the jaws open {1000 * jaws:.0f} mm"
        warnings.append(f"the {name} is too wide for the gripper: {sizes}")
    elif jaws and (widest := max(view.size[1] for view in views)) > jaws + _JAW_PLAY:
        sizes = f"{1000 * widest:.0f} mm across; the jaws open {1000 * jaws:.0f} mm"
        warnings.append(f"in some ways that it can lie, the {name} may be too wide: {sizes}")
    if jaws and (thin := [height for height in map(_height, views) if height < _TOO_THIN]):
        how = "" if len(thin) == len(views) else " when it lies flat"
        sizes = f"it is {1000 * min(thin):.1f} mm high, and a grasp needs {1000 * THINNEST:.0f} mm"
        warnings.append(f"the {name} is too thin for the gripper{how}: {sizes}")
    return warnings


def _height(view: View) -> float:
    """The highest point of what is flat is mostly the cameras' noise."""
    is_flat = view.plans and view.size[2] < 2 * THINNEST
    return view.plans[0].level[0] if is_flat else view.size[2]
