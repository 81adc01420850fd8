"""Add shapes to catalogues/libero.

Surfaces come from depth renders of each link alone, joints from the simulator's model, and parts
from libero_parts.yaml.
"""

from pathlib import Path
from typing import Any

import numpy as np
import yaml

from skill2real_ros.config import load_cell
from skill2real_ros.config.places import BODY
from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import share_dir
from skill2real_ros.core.geometry import inverse, rigid, thin, transform
from skill2real_ros.perception.recognition.catalogue import load_catalogue, save_index
from skill2real_ros.perception.registration.shapes import ShapeSpec
from skill2real_ros.sim.rendering import Renderer, orbiting_camera
from skill2real_ros.suites.simulator import SuiteSimulator

import mujoco  # isort: skip  (after our simulator, which chooses how it renders)

SPACING = 0.003
VIEWS = [(azimuth, height) for height in (-10, -40, -75) for azimuth in range(20, 380, 45)]


def surface_of(simulator: SuiteSimulator, bodies: list[int], frame_from_world: Array) -> Array:
    model, data = simulator.scene.model, simulator.scene.data
    groups, sites = model.geom_group.copy(), model.site_group.copy()
    shown = np.isin(model.geom_bodyid, bodies) & (groups != 0)
    model.geom_group[~shown], model.site_group[:] = 0, 5  # groups that are not drawn
    renderer, middle = Renderer(model), data.geom_xpos[shown].mean(axis=0)
    frames = [
        renderer.render(data, orbiting_camera(middle, 0.8, *view), frame_from_world)
        for view in VIEWS
    ]
    renderer.close()
    model.geom_group[:], model.site_group[:] = groups, sites
    points = np.vstack([frame.points().reshape(-1, 3) for frame in frames])
    return thin(points[np.abs(points).max(axis=1) < 0.6], SPACING).astype(float)


def teach(
    simulator: SuiteSimulator, spec: dict[str, Any]
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The surfaces, and the rest of a ShapeSpec."""
    simulator.reset(spec["scene"], 0)
    scene = simulator.scene
    model, data, root = scene.model, scene.data, scene.things[spec["thing"]]
    joints = {
        link: model.joint(f"{spec['thing']}_{j}") for link, j in spec.get("joints", {}).items()
    }
    for joint in joints.values():
        data.qpos[joint.qposadr] = 0
    mujoco.mj_forward(model, data)
    model_from_world = inverse(rigid(data.xmat[root], data.xpos[root]))
    own = np.flatnonzero(model.body_rootid == root)
    links = {
        link: [b for b in own if model.body_weldid[b] == j.bodyid] for link, j in joints.items()
    }
    links[BODY] = [b for b in own if all(b not in bodies for bodies in links.values())]
    surfaces = {link: surface_of(simulator, b, model_from_world) for link, b in links.items()}
    lift = np.array([0, 0, -max(surfaces[BODY][:, 2].min(), spec.get("sunk_to", -1))])

    def described(joint: Any) -> dict[str, Any]:
        opens_to = max(joint.range, key=abs)
        axis = model_from_world[:3, :3] @ data.xaxis[joint.id] * np.sign(opens_to)
        pivot = transform(model_from_world, data.xanchor[joint.id]) + lift
        kind = "slide" if joint.type == mujoco.mjtJoint.mjJNT_SLIDE else "hinge"
        return {"kind": kind, "axis": tidy(axis), "pivot": tidy(pivot), "travel": abs(opens_to)}

    parts = {n: part | {"center": tidy(part["center"] + lift)} for n, part in spec["parts"].items()}
    above = {link: points[points[:, 2] >= -lift[2]] + lift for link, points in surfaces.items()}
    return above, {
        "fixed": spec["thing"] not in scene.movable,
        "joints": {link: described(joint) for link, joint in joints.items()},
        "parts": parts,
    }


def tidy(vector: Array) -> list[float]:
    return (np.round(vector, 4) + 0.0).tolist()


def main() -> None:
    folder = share_dir() / "catalogues" / "libero"
    catalogue = load_catalogue(folder)
    specs = yaml.safe_load(Path(__file__).with_name("libero_parts.yaml").read_text())
    simulator = SuiteSimulator(load_cell().profile, "libero_90:0")
    items = dict(catalogue.items)
    for name, spec in specs.items():
        surfaces, fields = teach(simulator, spec)
        file = f"{name.replace(' ', '_')}.npz"
        # Sorted millimetres, column by column, compress well.
        packed = {
            link: np.unique(p.round(3), axis=0).astype(np.float16, order="F")
            for link, p in surfaces.items()
        }
        np.savez_compressed(folder / file, **packed)
        items[name] = items[name].model_copy(update={"shape": ShapeSpec(surfaces=file, **fields)})
        print(name, {link: len(points) for link, points in surfaces.items()})
    save_index(folder, catalogue.source, items)


if __name__ == "__main__":
    main()
