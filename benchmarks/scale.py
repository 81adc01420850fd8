"""An episode's cost with ten times the entries and taught objects.

The added entries are copies, which load and are checked but never run. The added objects
are recoloured copies with up to eight crops, all of their plan views and no shape. Each side is an
`eval` in a new process, with start-up counted and the catalogue prepared beforehand.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from common import FIRST_SEED, FIRST_STATE, SMOKE, kept, save

from skill2real_ros.core.driver import Array
from skill2real_ros.core.files import find
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.perception.recognition.catalogue import (
    Geometry,
    load_catalogue,
    save_crops,
    save_geometry,
    save_index,
)
from skill2real_ros.perception.recognition.recognizer import Recognizer

COPIES = range(1, 10)


def larger_memory(memory: Memory) -> Memory:
    files = dict(memory.files)
    for entry in memory.entries.values():
        for copy in COPIES:
            stem = f"{entry.layer}/{entry.name}_{copy}"
            own = f"def {entry.name}_{copy}() -> None: ...\n"
            files[f"{stem}.py"] = f"{entry.code}\n\n{own}"
            files[f"{stem}.yaml"] = memory.files[entry.card_path]
    return Memory(files)


def recoloured(image: Array, copy: int) -> Array:
    """Mostly a dull colour of the copy's own, so that it is not taken for its original."""
    tint = 120 + 60 * np.cos(2 * np.pi * (copy / len(COPIES) + np.arange(3) / 3))
    mixed = image.copy()
    mixed[..., :3] = 0.3 * (255 - image[..., :3]) + 0.7 * tint
    return mixed


def larger_cell(name: str, folder: Path) -> Path:
    """The shipped cell and catalogue of this name, with the copies added."""
    catalogue = load_catalogue(name)
    shutil.copytree(find(name, "catalogue", "catalogues"), folder)
    items = dict(catalogue.items)
    for index, (thing, item) in enumerate(catalogue.items.items()):
        crops = catalogue.crops(thing)[:8]
        for copy in COPIES:
            stem = f"spare_{index}_{copy}"
            save_crops(folder / f"{stem}.webp", [recoloured(crop, copy) for crop in crops])
            if plans := catalogue.plans.get(thing):
                views = [replace(plan, color=recoloured(plan.color, copy)) for plan in plans]
                save_geometry(folder / f"{stem}.npz", Geometry(views))
            own = {"crops": f"{stem}.webp", "plans": plans and f"{stem}.npz"}
            items[stem] = item.model_copy(update=own | {"synonyms": [], "shape": None})
    save_index(folder, catalogue.source, items)
    for prepared in (catalogue, load_catalogue(folder)):
        Recognizer(prepared)
    cell = yaml.safe_load(find(name, "cell", "config/cells", ".yaml").read_text())
    (folder / "cell.yaml").write_text(
        yaml.safe_dump(cell | {"catalogue": str(folder)}, sort_keys=False)
    )
    return folder / "cell.yaml"


def evaluate(*options: str) -> dict[str, Any]:
    command = [sys.executable, "-m", "skill2real_ros.cli", "eval", "--workers", "1", "--json"]
    summary = json.loads(subprocess.check_output([*command, *options], timeout=3600))
    return {key: summary[key] for key in ("episodes", "successes", "sim_seconds", "cpu_seconds")}


def compared(name: str, options: list[str], larger: Memory) -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        save_memory(larger, Path(folder, "memory"))
        cell = larger_cell(name, Path(folder, name))
        tenfold = evaluate(*options, "--memory", f"{folder}/memory", "--cell", str(cell))
        objects = [len(load_catalogue(own).items) for own in (name, cell.parent)]
    return {"objects": objects, "shipped": evaluate(*options), "tenfold": tenfold}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=5, help="Take every Nth task of LIBERO-90")
    tasks = ",".join(map(str, range(0, 1 if SMOKE else 90, parser.parse_args().every)))
    jobs = "pick_and_place" if SMOKE else "pick_and_place,sort,tiles,fetch"
    runs = {
        "libero": ["--tasks", tasks, "--states", str(FIRST_STATE)],
        "tabletop": ["--suite", "tabletop", "--tasks", jobs, "--states", str(FIRST_SEED)],
    }
    larger = larger_memory(memory := load_memory("default"))
    result = {name: kept(own, partial(compared, name, own, larger)) for name, own in runs.items()}
    entries = [len(memory.entries), len(larger.entries)]
    save("scale", {"memory_sha256": memory.sha256, "entries": entries} | result)


if __name__ == "__main__":
    main()
