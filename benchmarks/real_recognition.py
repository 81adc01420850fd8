"""Objects taught in one real frame, and named in another.

FOLDER holds the frames that `labels/real_objects.yaml` lists, each as `see` reads it. In
alphabetical order, the objects go by turns to the half for tuning and the half to report. In round
N each is taught from its Nth whole sighting, and every other sighting is named. For strangers, the
same is done with a third of the objects left untaught.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import yaml
from common import HALF, SMOKE, save

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.geometry import thin
from skill2real_ros.perception.recognition.catalogue import load_catalogue
from skill2real_ros.perception.recognition.recognizer import Recognizer
from skill2real_ros.perception.recognition.taught_parts import Sighting
from skill2real_ros.perception.segmentation import Cluster
from skill2real_ros.perception.survey import Survey, survey_folder
from skill2real_ros.perception.teaching.lesson import Lesson, teach, view_of

LABELS = yaml.safe_load((Path(__file__).parent / "labels/real_objects.yaml").read_text())
surveyed = cache(survey_folder)


def sighting(folder: Path, where: str, true_masks: bool) -> Sighting | None:
    """What the robot's segmentation finds there, or with `true_masks` the data set's own mask."""
    name, *numbers = where.split()
    survey: Survey = surveyed(folder / name)
    frames, labels = survey.scene.frames, survey.labels("saved")
    if len(numbers) == 1:
        mask = cv2.imread(str(folder / name / "labels.png"), -1) == int(numbers[0])
        if true_masks:
            pixels = np.flatnonzero(mask & np.isfinite(frames["saved"].depth))
            points = thin(frames["saved"].points_at(pixels), 0.002)
            low = np.percentile(points[:, 2], 1)
            support = low if low > survey.scene.surface + 0.02 else survey.scene.surface
            return Sighting(Cluster(points, {"saved": pixels}), frames, float(support))
        there = labels[mask]
    else:
        x, y = map(int, numbers)
        there = labels[y - 5 : y + 6, x - 5 : x + 6]
    if not there.any():
        return None
    thing = survey.instances[np.bincount(there[there > 0]).argmax() - 1]
    return Sighting(thing.cluster, frames, thing.support)


def measure(seen: dict[str, dict[str, list[Sighting | None]]], rounds: int) -> dict[str, object]:
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    answers = []  # each named sighting's score, and whether it was right
    for turn in range(rounds):
        shown = {name: own["whole"][turn % len(own["whole"])] for name, own in seen.items()}
        for untaught in ([], list(seen)[turn % 3 :: 3]):
            recognizer = _taught({n: one for n, one in shown.items() if n not in untaught})
            for name in untaught or [n for n in seen if turn < len(seen[n]["whole"])]:
                for kind, sightings in seen[name].items():
                    for one in sightings:
                        if one is shown[name] and not untaught:
                            continue
                        said, score = _named(recognizer, one)
                        outcome = "right" if said == name else "wrong" if said else "unknown"
                        counts["untaught" if untaught else kind][outcome] += 1
                        answers += [(score, said == name)] * bool(said)
    scores, right = np.transpose(answers)
    bands = {f"{a} to {b}": right[(scores > a) & (scores <= b)] for a, b in ((0.5, 0.8), (0.8, 1))}
    return {**counts, "right by score": {k: [int(v.sum()), len(v)] for k, v in bands.items()}}


def _taught(shown: dict[str, Sighting | None]) -> Recognizer:
    with tempfile.TemporaryDirectory() as folder:
        for name, one in shown.items():
            try:
                if one:
                    teach(
                        Path(folder), Lesson(name, [view_of(one.cluster, one.frames, one.support)])
                    )
            except Skill2RealError as error:  # its sightings then count as missed
                print(f"{name}: {error}")
        return Recognizer(load_catalogue(folder))


def _named(recognizer: Recognizer, one: Sighting | None) -> tuple[str, float]:
    if not one:
        return "", 0.0
    reading = recognizer.plans.read(one.plans)
    return (reading if reading.name else recognizer.parts.recognise(one))[:2]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", choices=["tune", "report"], default=HALF)
    parser.add_argument("--rounds", type=int, default=2)
    parser.add_argument("--true-masks", action="store_true", help="where a data set has them")
    options = parser.parse_args()
    seen = {
        name: {
            kind: [sighting(options.folder, where, options.true_masks) for where in places]
            for kind, places in LABELS[name].items()
        }
        for name in sorted(LABELS)[options.half == "report" :: 2][: 3 if SMOKE else None]
    }
    result = {"half": options.half, "true_masks": options.true_masks, "objects": len(seen)}
    print(counts := measure(seen, options.rounds))
    if options.half == HALF and not options.true_masks:
        save("real_recognition", result | counts)


if __name__ == "__main__":
    main()
