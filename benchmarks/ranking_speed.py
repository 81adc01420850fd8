"""CPU time to name one thing among 1,000 taught parts: the tabletop's, rescaled and repainted."""

import time
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
from common import save

from skill2real_ros.config import load_cell
from skill2real_ros.perception.recognition import dinov2
from skill2real_ros.perception.recognition.catalogue import MAX_OBJECTS, Catalogue, load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.recognition.taught_parts import Sighting
from skill2real_ros.perception.recognition.top_views import TopView
from skill2real_ros.robot.driven import DrivenRobot
from skill2real_ros.suites.simulator import SuiteSimulator


def enlarged(own: Catalogue) -> Catalogue:
    """The copies keep their originals' crops, so that image features rule none of them out."""
    random, names = np.random.default_rng(0), list(own.items)
    items, images, plans = dict(own.items), dict(own.images), dict(own.plans)
    surfaces = dict(own.surfaces)
    while len(items) < MAX_OBJECTS:
        source, name = names[len(items) % len(names)], f"part {len(items)}"
        scales, paint = random.uniform(1.2, 2.0, 3) ** random.choice([-1, 1], 3), random.random(3)
        size = tuple(np.multiply(own.items[source].size, scales))
        items[name] = own.items[source].model_copy(update={"size": size})
        images[name] = own.images[source]
        plans[name] = [_altered(plan, scales, 0.5 + paint / 2) for plan in own.plans[source]]
        if surface := own.surfaces.get(source):
            surfaces[name] = replace(surface, points=surface.points * scales)
    return replace(own, items=items, images=images, plans=plans, surfaces=surfaces)


def _altered(plan: TopView, scales: np.ndarray, paint: np.ndarray) -> TopView:
    heights, color = (
        cv2.resize(image, None, fx=scales[0], fy=scales[1], interpolation=cv2.INTER_NEAREST)
        for image in (plan.heights * np.float32(scales[2]), (plan.color * paint).astype(np.uint8))
    )
    return replace(plan, heights=heights, color=color)


def main() -> None:
    cell = load_cell("tabletop")
    recognizer = Recognizer(enlarged(load_catalogue("tabletop")))
    times: dict[str, list[float]] = {"top view": [], "all the evidence": []}
    same = 0
    for task in ("tabletop:sort", "tabletop:tiles", "tabletop_drills:strangers"):
        with closing(SuiteSimulator.of(cell, task, 0)) as world:
            scene = DrivenRobot(world, cell).vision.look()
        for handle, thing in scene.things.items():
            if thing.placed:
                continue
            dinov2._token.cache_clear()
            seen, start = Sighting(thing.cluster, scene.frames, thing.support), time.process_time()
            read = recognizer.plans.read(seen.plans)
            times["top view"].append((middle := time.process_time()) - start)
            joined = recognizer.parts.recognise(seen)
            times["all the evidence"].append(time.process_time() - middle)
            same += (read.name or joined.name) == scene.name_of(handle)
    result: dict[str, float] = {"things": len(times["top view"]), "named as among 19": same}
    for way, own in times.items():
        result |= {f"{way}, median": round(np.median(own), 3), f"{way}, most": round(max(own), 3)}
    save("ranking_speed", result)


if __name__ == "__main__":
    main()
