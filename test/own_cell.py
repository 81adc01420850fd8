"""Edited copies of the tabletop cell and job, and what lies on its table."""

import shutil

import yaml
from helpers import ROOT


def cell_copy(folder, **changes):
    return _copy(ROOT / "config/cells/tabletop.yaml", folder / "cell.yaml", changes)


def job_copy(folder, **changes):
    shutil.copytree(ROOT / "config/jobs/meshes", folder / "meshes", dirs_exist_ok=True)
    return _copy(ROOT / "config/jobs/tabletop.yaml", folder / "job.yaml", changes)


def _copy(source, path, changes):
    """A dictionary is merged into the one that it changes."""
    content = yaml.safe_load(source.read_text())
    for key, value in changes.items():
        content[key] = content.get(key, {}) | value if isinstance(value, dict) else value
    path.write_text(yaml.safe_dump(content, sort_keys=False))
    return path


def truth(table):
    """Each part's kind, and where it is."""
    scene = table.world.scene
    return [(scene.category(n), scene.data.xpos[scene.things[n], :2]) for n in scene.movable]
