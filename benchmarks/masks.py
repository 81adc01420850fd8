"""The `vision` extra against simulator truth, on LIBERO-90 training states."""

import time
from typing import Any

import numpy as np

from skill2real_ros.config import VisionModels, load_cell
from skill2real_ros.core.driver import Array
from skill2real_ros.core.geometry import transform
from skill2real_ros.core.types import Detection
from skill2real_ros.perception.detection.boxes import around
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.simulator import SuiteSimulator

SAM, DETECTOR = "facebook/sam2.1-hiera-tiny", "google/owlvit-base-patch32"
CAMERA = "scene"
# A task, a state, and a thing that is then slid against another.
SCENES = [
    (46, 12, "alphabet_soup_1", "tomato_sauce_1"),
    (50, 13, "milk_1", "orange_juice_1"),
    (65, 14, "porcelain_mug_1", "white_yellow_mug_1"),
    (55, 15, "butter_1", "alphabet_soup_1"),
]
# Words that the catalogue lacks, and the categories that each stands for. Model-labelled.
WORDS = {
    "tin can": ("alphabet_soup", "tomato_sauce"),
    "sauce bottle": ("ketchup",),
    "wicker basket": ("basket",),
    "drink carton": ("milk", "orange_juice"),
    "coffee cup": ("porcelain_mug", "red_coffee_mug", "white_yellow_mug"),
    "dinner plate": ("plate",),
    "banana": (),
    "hammer": (),
    "robot arm": (),
    "table": (),
}
_MIN_PIXELS = 100
_NEAR = 0.03  # metres from a thing's origin within which an answer is that thing


def position(simulator: SuiteSimulator, thing: str) -> Array:
    """The thing's x, y and z among the simulator's joint positions, as a view."""
    model = simulator.scene.model
    start = model.jnt_qposadr[model.body_jntadr[simulator.scene.things[thing]]]
    return simulator.scene.data.qpos[start : start + 3]


def true_mask(simulator: SuiteSimulator, thing: str, camera: str = CAMERA) -> Array:
    """The pixels whose depth changes when the thing is taken away."""
    place, depth = position(simulator, thing), simulator.capture(camera).depth
    height, place[2] = place[2], -100
    without = simulator.capture(camera).depth
    place[2] = height
    return np.nan_to_num(without, nan=np.inf) > depth + 1e-5


def box_of(mask: Array) -> list[int]:
    return [int(side) for side in around(np.flatnonzero(mask), mask.shape[1])]


def slide_against(simulator: SuiteSimulator, thing: str, other: str) -> None:
    """Put a thing beside another, and close the gap until they touch."""
    import mujoco  # not before the simulator, which chooses how it renders

    scene, place = simulator.scene, position(simulator, thing)
    pair = {scene.things[thing], scene.things[other]}
    side = np.sign(place[1] - position(simulator, other)[1])
    for gap in np.arange(0.15, 0, -0.001):
        place[:2] = position(simulator, other)[:2] + np.array([0, side * gap])
        mujoco.mj_forward(scene.model, scene.data)
        bodies = scene.model.body_rootid[scene.model.geom_bodyid[scene.data.contact.geom]]
        if pair in map(set, bodies.tolist()):
            break
    simulator.wait(0.1)


def miss(simulator: SuiteSimulator, thing: str, found: Detection) -> float:
    """Metres across the table from a detection's centre to the thing's origin."""
    x, y, _ = transform(simulator.base_from_world, position(simulator, thing))
    return float(np.hypot(found.box.center.x - x, found.box.center.y - y))


def main() -> None:
    from common import save

    from skill2real_ros.perception.detection.pretrained import Sam2

    cell = load_cell()
    simulator, sam = SuiteSimulator(cell.profile, f"libero_90:{SCENES[0][0]}"), Sam2(SAM)
    by_depth, by_mask, by_name = (
        DrivenRobot(simulator, cell.model_copy(update={"vision": models}))
        for models in (None, VisionModels(masks=SAM), VisionModels(detector=DETECTOR))
    )
    apart, touching, names, mask_seconds, name_seconds = {}, {}, {}, [], []

    def overlap(thing: str) -> float:
        truth = true_mask(simulator, thing)
        mask = sam(simulator.capture(CAMERA).color, tuple(box_of(truth)))
        return round(float((mask & truth).sum() / (mask | truth).sum()), 3)

    for task, state, *pair in SCENES:
        simulator.reset(f"libero_90:{task}", state)
        scene, label = simulator.scene, f"{task}/{state}"
        for thing in scene.movable:
            if true_mask(simulator, thing).sum() >= _MIN_PIXELS:
                apart[f"{label} {thing}"] = overlap(thing)
        by_name.objects()
        for word, kinds in WORDS.items():
            start = time.process_time()
            found = by_name.objects(word)
            name_seconds.append(time.process_time() - start)
            meant = [thing for thing in scene.movable if scene.category(thing) in kinds]
            right = [any(miss(simulator, thing, one) < _NEAR for thing in meant) for one in found]
            outcome = "none" if not found else "right" if right[0] else "wrong"
            names[f"{label} {word}"] = f"{'present' if meant else 'absent'}, {outcome}"

        alone = {t: by_depth.segment(CAMERA, box_of(true_mask(simulator, t))).box for t in pair}
        slide_against(simulator, *pair)
        for thing in pair:
            box = box_of(true_mask(simulator, thing))
            row: dict[str, Any] = {"iou": overlap(thing)}
            for way, robot in (("depth", by_depth), ("mask", by_mask)):
                robot.observe()
                start = time.process_time()
                found_box = robot.segment(CAMERA, box).box
                mask_seconds += [time.process_time() - start] * (robot is by_mask)
                row[f"{way}_length_error_mm"] = round(
                    1000 * (found_box.length - alone[thing].length)
                )
            touching[f"{label} {thing}"] = row

    def errors(way: str) -> list[int]:
        return sorted(abs(row[f"{way}_length_error_mm"]) for row in touching.values())

    def summary(overlaps: list[float]) -> list[float]:
        return [len(overlaps), round(float(np.mean(overlaps)), 3), min(overlaps)]

    outcomes = list(names.values())
    result = {
        "models": [SAM, DETECTOR],
        "apart_count_mean_least_iou": summary(list(apart.values())),
        "touching_count_mean_least_iou": summary([row["iou"] for row in touching.values()]),
        "touching_length_errors_mm_by_depth": errors("depth"),
        "touching_length_errors_mm_by_mask": errors("mask"),
        "name_outcomes": [f"{kind}: {outcomes.count(kind)}" for kind in sorted(set(outcomes))],
        "cpu_seconds_first_mask": round(float(np.median(mask_seconds[::2])), 1),
        "cpu_seconds_next_mask": round(float(np.median(mask_seconds[1::2])), 1),
        "cpu_seconds_a_name": round(float(np.median(name_seconds)), 1),
        "apart": apart,
        "touching": touching,
        "names": names,
    }
    save("masks", result)


if __name__ == "__main__":
    main()
