"""Segmentation of real RGB-D frames, through what `see` runs.

FOLDER holds one folder for each data set, and that one for each frame. Of a set's frames in order
of name, the first, third and so on are for tuning, and the rest for reported figures.
"""

import argparse
import time
from pathlib import Path

import cv2
import numpy as np
from common import HALF, SMOKE, save
from PIL import Image
from scipy.optimize import linear_sum_assignment

from skill2real_ros.core.driver import Array
from skill2real_ros.perception.saved_frame import read_frame
from skill2real_ros.perception.survey import survey_frame

LOW = 0.012  # metres. Lower things count as bare table, though a few are real


def overlaps(found: Array, true: Array) -> Array:
    """For each true object, its intersection over union with the thing that is matched to it."""
    both = np.zeros((int(true.max()) + 1, int(found.max()) + 2))
    np.add.at(both, (true.ravel(), found.ravel()), 1)
    union = both.sum(axis=0) + both.sum(axis=1, keepdims=True) - both
    table = (both / np.maximum(union, 1))[1:, 1:][both[1:].any(axis=1)]
    best, (rows, columns) = np.zeros(len(table)), linear_sum_assignment(-table)
    best[rows] = table[rows, columns]
    return best


def measure(folders: list[Path], labelled: bool, posed: bool) -> dict[str, float]:
    ious, things, low, seconds = [], 0, 0, []
    for folder in folders:
        saved, start = read_frame(folder), time.process_time()
        survey = survey_frame(saved.frame, posed and saved.posed)
        seconds.append(time.process_time() - start)
        things += len(survey.detections)
        low += sum(one.box.top - survey.scene.surface < LOW for one in survey.detections)
        if labelled:
            true = np.asarray(Image.open(folder / "labels.png"))
            ious += overlaps(saved.as_stored(survey.labels("saved")), true).tolist()
    figures = {"frames": len(folders), "things": things, "low_things": low}
    figures |= {"median_cpu_s": float(np.median(seconds)), "most_cpu_s": max(seconds)}
    if labelled:
        found = {f"found_at_{least}": int(np.greater(ious, least).sum()) for least in (0.5, 0.75)}
        figures |= {"objects": len(ious)} | found
    return {key: round(value, 3) for key, value in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--labelled", default="osd", help="The sets whose labels.png has instances")
    parser.add_argument("--half", choices=["tune", "report"], default=HALF)
    parser.add_argument("--no-pose", action="store_true", help="Ignore each pose.yaml")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    results = {}
    for own in sorted(path for path in arguments.folder.iterdir() if path.is_dir()):
        frames = sorted(path.parent for path in own.glob("*/depth.png"))
        if half := frames[arguments.half == "report" :: 2][: 1 if SMOKE else None]:
            labelled = own.name in arguments.labelled.split(",")
            results[own.name] = measure(half, labelled, not arguments.no_pose)
            print(own.name, results[own.name], flush=True)
    if arguments.half == HALF and not arguments.no_pose:
        save("real_frames", results)


if __name__ == "__main__":
    main()
