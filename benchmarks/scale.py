"""An episode's cost with ten times the entries and taught objects.

The added entries are copies, which load and are checked but never run. The added objects
are recoloured copies with up to eight crops, all of their plan views and no shape. Each side is an
`eval` in a new process, with start-up counted and the catalogue prepared beforehand.
"""

import json
import shutil
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from common import save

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
RUNS = {
    "libero": ["--tasks", ",".join(map(str, range(0, 90, 5))), "--states", "30"],
    "tabletop": ["--suite", "tabletop", "--states", "1000"],
}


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


def main() -> None:
    memory = load_memory("default")
    result: dict[str, Any] = {"memory_sha256": memory.sha256}
    with tempfile.TemporaryDirectory() as folder:
        save_memory(larger := larger_memory(memory), Path(folder, "memory"))
        result["entries"] = [len(memory.entries), len(larger.entries)]
        for name, options in RUNS.items():
            cell = larger_cell(name, Path(folder, name))
            tenfold = evaluate(*options, "--memory", f"{folder}/memory", "--cell", str(cell))
            shipped = evaluate(*options)
            result[f"{name}_objects"] = [len(load_catalogue(c).items) for c in (name, cell.parent)]
            result[f"{name}_ratio"] = round(tenfold["cpu_seconds"] / shipped["cpu_seconds"], 2)
            result[name] = {"shipped": shipped, "tenfold": tenfold}
    save("scale", result)


if __name__ == "__main__":
    main()
