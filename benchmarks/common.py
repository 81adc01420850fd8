"""What the benchmarks share."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from skill2real_ros.evaluation.episode import Episode, EpisodeRecord
from skill2real_ros.evaluation.evaluate import Rig, evaluate

SCENES = [f"libero_90:{task}" for task in range(46, 63)]  # baskets and trays


def episodes(states: range) -> list[Episode]:
    return [Episode(scene, state) for scene in SCENES for state in states]


def measure(
    rig: Rig, chosen: list[Episode], after_each: Callable[[], None] = lambda: None
) -> tuple[dict[str, Any], list[EpisodeRecord]]:
    records: list[EpisodeRecord] = []

    def note(record: EpisodeRecord) -> None:
        records.append(record)
        after_each()
        print(f"\r{rig.settings.memory}, {rig.via}: {len(records)} episodes ", end="", flush=True)

    return evaluate(rig, chosen, on_record=note), records


def save(name: str, result: dict[str, Any]) -> None:
    path = Path(__file__).parent / "results" / f"{name}.json"
    path.parent.mkdir(exist_ok=True)
    path.write_text(json.dumps(result, indent=2) + "\n")
    figures = {key: value for key, value in result.items() if not isinstance(value, dict)}
    print(f"\n{json.dumps(figures, indent=2)}")
