"""Fits the simulator's depth camera to real frames of a table, and compares it with others.

FOLDER holds the RealSense sets. Each frame in them is a folder as `skill2real see` reads it, whose
pose puts the table at z = 0. Half of them are fitted. The same estimator then reads the rest, and
the model's images of a rendered job.
"""

import argparse
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path

import cv2
import numpy as np
import yaml
from common import SMOKE, save
from scipy.optimize import nnls
from scipy.spatial.transform import Rotation

from skill2real_ros.config import load_cell
from skill2real_ros.core.driver import Array, Frame
from skill2real_ros.core.geometry import rigid
from skill2real_ros.sim.depth_camera import BRIGHT, DARK, STEP, WAVELENGTHS, DepthCamera, ripple
from skill2real_ros.sim.robots.registry import simulated
from skill2real_ros.suites.simulator import SuiteSimulator

SETS = ("deepim", "uoc")
RANGE = 1.5  # metres within which pixels count
ON_THE_TABLE = 0.008
REACH = 3  # pixels to each side of an edge


def read_frame(folder: Path) -> Frame:
    camera, pose = (
        yaml.safe_load((folder / name).read_text()) for name in ("camera_info.yaml", "pose.yaml")
    )
    depth = cv2.imread(str(folder / "depth.png"), cv2.IMREAD_UNCHANGED) / np.float32(1000)
    return Frame(
        cv2.imread(str(next(folder.glob("color.*"))))[..., ::-1].copy(),
        np.where(depth > 0, depth, np.nan),
        np.reshape(camera["camera_matrix"]["data"], (3, 3)),
        rigid(Rotation.from_quat(pose["orientation"]).as_matrix(), pose["position"]),
    )


def shrunk(mask: Array, pixels: int) -> Array:
    return cv2.erode(mask.astype(np.uint8), np.ones((2 * pixels + 1,) * 2, np.uint8)) > 0


def band_powers(image: Array, mask: Array, focal: float) -> Array:
    """The variance in a band of detail around each wavelength. The last takes all that is left."""
    levels, weight = [np.where(mask, image, 0).astype(np.float32)], mask.astype(np.float32)
    for angle in WAVELENGTHS[:-1]:
        total, share = (cv2.GaussianBlur(x, (0, 0), angle * focal) for x in (levels[0], weight))
        levels.append(total / np.maximum(share, 1e-6))
    bands = [*np.diff(levels, axis=0), levels[-1]]
    return np.array([band[mask].var() for band in bands])


def noise_of(frames: list[Frame]) -> tuple[float, ...]:
    """The octaves whose sum has the same power in each band as the table's error in disparity."""
    random, fits = np.random.default_rng(0), []
    for frame in frames:
        focal, heights = frame.intrinsics[0, 0], frame.points()[..., 2]
        table = shrunk((np.abs(heights) < ON_THE_TABLE) & (frame.depth < RANGE), 5)
        rows, columns = np.nonzero(table)
        plane = np.column_stack([rows, columns, np.ones(len(rows))])  # is linear in disparity
        disparity, error = 1 / frame.depth[table], np.zeros(table.shape)
        error[table] = disparity - plane @ np.linalg.lstsq(plane, disparity, rcond=None)[0]
        seen = band_powers(error, table, focal)
        units = [
            band_powers(ripple(table.shape, a * focal, random), table, focal) for a in WAVELENGTHS
        ]
        fits.append(np.sqrt(nnls(np.transpose(units) / seen[:, None], np.ones(len(seen)))[0]))
    return tuple(np.median(fits, axis=0).round(5).tolist())


def baseline_of(frames: list[Frame]) -> float:
    """From the gaps in a row that have something farther on their left than on their right."""
    widths = []
    for frame in frames:
        rows, columns = np.nonzero(frame.depth < RANGE)
        depths, gaps = frame.depth[rows, columns], np.diff(columns) - 1
        falls = (np.diff(rows) == 0) & (np.diff(depths) < -2 * STEP)
        widths += list(gaps[falls] / (frame.intrinsics[0, 0] * np.diff(1 / depths)[falls]))
    return round(float(np.median(widths)), 3)


def smeared_of(frames: list[Frame]) -> float:
    """Of the steps between two even surfaces, those with a pixel well between the two."""
    found = []
    for depth in (turned for frame in frames for turned in (frame.depth, frame.depth.T)):
        runs = np.lib.stride_tricks.sliding_window_view(depth, 2 * REACH + 3, axis=1)
        steps = runs[np.abs(runs[..., -2] - runs[..., 1]) > 2 * STEP]
        steps = steps[(steps < RANGE).all(axis=1)]
        shares = (steps - steps[:, 1:2]) / (steps[:, -2:-1] - steps[:, 1:2])
        is_even = (np.abs(shares[:, 0]) < 0.1) & (np.abs(shares[:, -1] - 1) < 0.1)
        is_centred = (shares[:, REACH] < 0.5) & (shares[:, REACH + 1] >= 0.5)
        found += list((np.abs(shares[is_even & is_centred] - 0.5) < 0.3).any(axis=1))
    return round(float(np.mean(found)), 2)


def holes_of(frames: list[Frame]) -> list[float]:
    """Among dark, bright and other pixels, where the depth all around is known and has no edge."""
    lost: list[list[Array]] = [[], [], []]
    for frame in frames:
        known = frame.depth < RANGE
        inside = shrunk(cv2.blur(known.astype(np.float32), (41, 41)) > 0.6, 5)
        around = np.ones((3, 31), np.uint8)
        farthest = cv2.dilate(np.where(known, frame.depth, 0).astype(np.float32), around)
        nearest = cv2.erode(np.where(known, frame.depth, RANGE).astype(np.float32), around)
        inside &= np.abs(farthest - nearest) < STEP
        dark, bright = frame.color.max(axis=2) <= DARK, frame.color.min(axis=2) >= BRIGHT
        for own, kind in zip(lost, (dark, bright, ~dark & ~bright), strict=True):
            own.append(np.isnan(frame.depth[inside & kind]))
    return [round(float(own.sum()) / max(len(own), 1), 4) for own in map(np.concatenate, lost)]


def fit(frames: list[Frame]) -> DepthCamera:
    return DepthCamera(noise_of(frames), baseline_of(frames), smeared_of(frames), *holes_of(frames))


def modelled(count: int) -> list[Frame]:
    cell, camera = simulated(load_cell("tabletop")), DepthCamera()
    with closing(SuiteSimulator.of(cell, "tabletop:sort")) as simulator:
        exact = simulator.loaded.render(simulator.scene.data.qpos, "scene")
    draws = (np.random.default_rng(seed).spawn(2) for seed in range(count))
    return [replace(exact, depth=camera.measure(exact, *draw).round(3)) for draw in draws]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    frames = [
        read_frame(own.parent) for s in SETS for own in sorted(folder.glob(f"{s}/*/depth.png"))
    ]
    frames = frames[:2] if SMOKE else frames
    groups = {"fitted": frames[::2], "held_out": frames[1::2], "modelled": modelled(6)}
    result = {name: {"frames": len(own)} | asdict(fit(own)) for name, own in groups.items()}
    print(yaml.safe_dump(result, default_flow_style=None, sort_keys=False))
    save("depth_camera", result)


if __name__ == "__main__":
    main()
