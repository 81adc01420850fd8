"""What the benchmarks share."""

import json
import os
import shlex
import shutil
import sys
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

import stored

from skill2real_ros.core.files import sha256
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig, evaluate
from skill2real_ros.evaluation.summary import hardware

SMOKE = stored.is_smoke()
FIRST_SEED, FIRST_STATE = (0, 0) if SMOKE else (1000, 30)
HALF = "tune" if SMOKE else "report"  # of a public data set
_SETUP = stored.setup()  # now, since the files may change during a long run


def measure(
    rig: Rig, chosen: list[Episode], after_each: Callable[[], None] = lambda: None
) -> tuple[dict[str, Any], list[EpisodeRecord]]:
    """In one go, for a time that includes start-up. `episodes.measure` is the one that resumes."""
    records: list[EpisodeRecord] = []

    def note(record: EpisodeRecord) -> None:
        records.append(record)
        after_each()
        print(f"\r{rig.settings.memory}, {rig.via}: {len(records)} episodes ", end="", flush=True)

    return evaluate(rig, chosen, on_record=note), records


def folder() -> Path:
    """Where this benchmark keeps its unfinished work, for this host and these memories."""
    name = os.environ.get(stored.NAME_VARIABLE) or Path(sys.argv[0]).stem
    (path := stored.workplace(SMOKE) / name).mkdir(parents=True, exist_ok=True)
    return path


def kept(key: object, function: Callable[[], Any]) -> Any:
    """What `function` returns, through JSON. A later run finds it by `key`, and does not call."""
    path = folder() / f"{sha256(repr(key))[:24]}.json"
    if not path.exists():
        write_whole(path, json.dumps(function()).encode())
    return json.loads(path.read_text())


def fresh(path: Path) -> Path:
    """A run that was cut short begins again, so that its time is that of a whole one."""
    shutil.rmtree(path, ignore_errors=True)
    return path


def stamp() -> dict[str, Any]:
    command = shlex.join([Path(sys.argv[0]).name, *sys.argv[1:]])
    return _SETUP | {"command": command, "date": str(date.today()), "hardware": hardware()}


def save(name: str, result: dict[str, Any]) -> None:
    stored.write(name, {"measured": stamp()} | result)
    figures = {key: own for key, own in result.items() if not isinstance(own, dict | list)}
    print(f"\n{json.dumps(figures, indent=2)}")


def save_rows(name: str, rows: dict[str, dict[str, Any]]) -> None:
    """Rows that were not measured again stay, each with its own stamp."""
    earlier = (stored.load(name) or {}).get("rows", {})
    save(name, {"rows": earlier | {key: {"measured": stamp()} | row for key, row in rows.items()}})
