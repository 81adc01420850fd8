"""Writes the meshes of the job `shop`, in millimetres: python tools/make_shop_parts.py"""

from pathlib import Path

import numpy as np
import trimesh
from trimesh import creation

FOLDER = Path(__file__).parents[1] / "config" / "jobs" / "meshes"


def _disc(diameter: float, low: float, high: float) -> trimesh.Trimesh:
    return creation.cylinder(diameter / 2, segment=[[0, 0, low], [0, 0, high]], sections=32)


def parts() -> dict[str, trimesh.Trimesh]:
    """Convex bodies that overlap collide exactly as they are drawn."""
    foot, back = [[0, 0, 0], [42, 26, 6]], [[0.01, 0.01, 0.01], [6, 25.99, 28]]
    return {
        "pin": creation.cylinder(8, segment=np.array([[0, 0, 0], [48, 0, 0]]), sections=32),
        "bush": creation.annulus(8, 15, 20, sections=32),
        "hub": trimesh.util.concatenate(_disc(40, 0, 12), _disc(24, 11, 28)),
        "angle": trimesh.util.concatenate(creation.box(bounds=foot), creation.box(bounds=back)),
    }


if __name__ == "__main__":
    for name, mesh in parts().items():
        mesh.export(FOLDER / f"{name}.stl")
