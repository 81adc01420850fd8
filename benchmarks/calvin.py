"""CALVIN's sentences for pushing, turning, lifting and stacking, as episodes of `shop_blocks`.

Each sentence gets a seed that draws its colour and its side. CALVIN begins to stack with a block in
the hand, so a sentence about one block follows "pick up the red block". Its sliding cabinet is an
open shelf here. The even lines of the file are for working on, and the odd ones for reporting.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skill2real_ros.evaluation.episode import Episode
from skill2real_ros.suites.registry import load_task

TASKS = {
    r"push_(\w+)_block_(left|right)": "push",
    r"push_into_drawer": "into_drawer",
    r"rotate_(\w+)_block_(left|right)": "rotate",
    r"lift_(\w+)_block_table": "lift",
    r"lift_(\w+)_block_slider": "lift_from_shelf",
    r"lift_(\w+)_block_drawer": "lift_from_drawer",
    r"stack_block": "stack_any",
    r"unstack_block": "unstack",
}


def episodes(path: Path, seeds: range, is_work: bool) -> Iterator[Episode]:
    rows = csv.DictReader(path.read_text().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    used: Counter[str] = Counter()
    for row in list(rows)[not is_work :: 2]:
        for pattern, name in TASKS.items():
            if match := re.fullmatch(pattern, row["task"]):
                task, text, wanted = load_task(f"shop_blocks:{name}"), row["text"], match.groups()
                fit = [n for n in seeds if set(wanted) <= set(task.instruction_in(n).split())]
                if name == "stack_any" and not re.search(r"\b(blocks|objects)\b", text):
                    text = f"pick up the red block. {text}"
                seed = fit[used[row["task"]] % len(fit)]
                used[row["task"]] += 1
                yield Episode(task.scene, seed, instruction=text, time_limit=task.time_limit)
