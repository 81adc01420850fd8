"""The paper's experiment, for a Proposer outside the process that has only the manual.

`prepare FOLDER` sets one run up, outside the checkout. Once the Proposer has frozen its memory,
`score FOLDER...` measures it, or each run within it. Both go on from where they stopped.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal
from uuid import uuid4

import typer
from common import folder as own_folder
from common import save
from learning import SharedBench, difference, figure

from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.evaluation.causes import forced
from skill2real_ros.evaluation.episode import Episode, Job
from skill2real_ros.evaluation.evaluate import Rig
from skill2real_ros.executor.executor import Executor
from skill2real_ros.executor.program import assemble
from skill2real_ros.learning.agents.allowance import Allowance
from skill2real_ros.memory.entry import LAYERS
from skill2real_ros.memory.ledger import Experiment
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory
from skill2real_ros.ros.bringup.settings import Settings
from skill2real_ros.suites.registry import load_task

ROOT = Path(__file__).resolve().parents[1]
# Of each family, the task to learn from and the task to be scored on.
FAMILIES = {
    "open a drawer": (7, 11),
    "close a drawer": (28, 0),
    "turn a knob": (20, 44),
    "bowl on plate": (9, 30),
    "bowl on cabinet": (10, 31),
    "bowl in drawer": (29, 2),
    "can in basket": (46, 49),
    "carton in basket": (52, 53),
    "into the tray": (55, 58),
    "beside a plate": (69, 70),
    "mug on plate": (71, 72),
    "book in caddy": (74, 80),
}
TAUGHT, SCORED = ([f"libero_90:{pair[n]}" for pair in FAMILIES.values()] for n in (0, 1))
FIRST_STATE = 30
# The starter's Brain calls these. Two levels can be swapped only if they agree on them.
INTERFACE = ("pick", "place_in", "set_down", "pull", "turn_knob")
WITHHELD = ("results.md", "*.svg", "default-memory.md")  # these describe the shipped skills
BRIEF = """# Teach a robot, from nothing

You are the Proposer. `memory/` is an empty memory of robot skills, and `manual/` is the manual.
Begin with `manual/how-to/propose.md` and `manual/how-to/write-a-skill.md`.

Make the memory succeed at these tasks. It will be scored on others like them, and on a second arm.

    --tasks {tasks}

{instructions}

- {condition}
- You have {episodes} episodes, for `attempt` and `propose` together. Both say how many are left.
- Use only `skill2real attempt`, `propose` and `memory`, on `memory/` and your drafts of it.
  Change `memory/` only with `propose`.
- Read nothing outside this folder: no source code, no shipped memory and no simulator state.
- Learn the Cerebellum first, with the least Brain that exercises it, and then run
  `skill2real memory freeze memory --layer cerebellum`. Learn the Brain next, and end with
  `skill2real memory freeze memory`.
- The Brain may call only these entries of the Cerebellum, which must keep these signatures:

{interface}

  `pick` returns `hang`, the offset from the tool to the middle of the held thing's base. `spot` is
  where that base is to go, and `goal` is the position that the part's joint is to reach.
- In `stumbles.md`, note whatever in the tools or the manual misled you or was missing.
"""

CONDITIONS = {
    "full": "The Verifier explains your failures, and the Governor judges your proposals.",
    "no_verifier": "There is no Verifier, so a failure comes with no cause or hint.",
    "no_governor": "There is no Governor, so `propose` admits whatever loads, with no episode.",
}

Condition = Literal["full", "no_verifier", "no_governor"]
app = typer.Typer(add_completion=False)


@app.command()
def prepare(folder: Path, condition: Condition = "full", episodes: int = 2000) -> None:
    if folder.resolve().is_relative_to(ROOT):
        raise typer.BadParameter("it must lie outside the checkout, whose source is off limits")
    terms = Experiment(
        id=uuid4().hex,
        episodes=episodes,
        tasks=TAUGHT,
        verifier=condition != "no_verifier",
        governor=condition != "no_governor",
    )
    if not (folder / "memory").exists():
        save_memory(load_memory("empty").fork("outside", terms), folder / "memory")
    begun = load_memory(folder / "memory").experiment
    if not begun or begun != terms.model_copy(update={"id": begun.id}):
        raise typer.BadParameter(f"{folder} holds a memory with other terms: {begun}")
    ignored = shutil.ignore_patterns(*WITHHELD)
    shutil.copytree(ROOT / "docs", folder / "manual", ignore=ignored, dirs_exist_ok=True)
    starter = load_memory("starter")
    program = assemble(starter)
    interface = "\n".join(f"      def {program.signature(name)}" for name in INTERFACE)
    tasks = ",".join(scene.partition(":")[2] for scene in TAUGHT)
    brief = BRIEF.format(
        tasks=tasks,
        instructions="\n".join(f"    {own}: {load_task(own).instruction}" for own in TAUGHT),
        condition=CONDITIONS[condition],
        episodes=episodes,
        interface=interface,
    )
    if not (folder / "README.md").exists():
        (folder / "README.md").write_text(brief)
    print(f"Start the Proposer in {folder}, and tell it only to follow README.md.")


def history(memory: Memory) -> Iterator[tuple[int, Memory]]:
    """The episodes spent and the memory, after each change of its experiment."""
    state, spent = Memory({}), 0
    yield spent, state
    for record in memory.records:
        spent = record.episodes_spent or spent
        if record.changes and record.event != "reject":
            state = state.with_files({path: own.after for path, own in record.changes.items()})
            yield spent, state


def swapped(memory: Memory, layer: str) -> Memory:
    """With the starter's entries in place of its own, in one layer."""
    starter = load_memory("starter").files
    own = {path: text for path, text in memory.files.items() if not path.startswith(f"{layer}/")}
    return Memory(own | {p: text for p, text in starter.items() if p.startswith(f"{layer}/")})


def measure(memory: Memory, robot: str, states: int, workers: int) -> dict[str, Any]:
    try:
        Executor(memory).close()
    except Skill2RealError as error:  # which is not a score of nothing
        return {"does_not_load": error.message}
    rig, numbers = Rig(Settings(robot=robot), workers=workers), range(states)
    jobs = [Job(memory, Episode(scene, FIRST_STATE + n)) for scene in SCORED for n in numbers]
    limit, good, claimed = rig.cell().max_force, [], []
    with rig.bench() as bench:
        for own in SharedBench(bench, own_folder() / robot).run(jobs):
            good.append(int(own.record.success and not forced(own.outcome, own.evidence, limit)))
            claimed.append(own.record.claimed)
    by_task = [good[start : start + states] for start in range(0, len(good), states)]
    false_claims = sum(said and not did for said, did in zip(claimed, good, strict=True))
    return figure(by_task) | {"false_claims": false_claims, "by_task": by_task}


def scored(folder: Path, states: int, points: int, workers: int) -> dict[str, Any]:
    memory = load_memory(folder / "memory")
    terms, steps = memory.experiment, list(history(memory))
    if not terms or terms.tasks != TAUGHT or memory.frozen != set(LAYERS):
        raise typer.BadParameter(f"{folder} needs the memory that `prepare` made, frozen")
    if steps[-1][1].sha256 != memory.sha256:
        raise typer.BadParameter(f"the ledger in {folder} does not account for its entries")
    picks = sorted({round(n * (len(steps) - 1) / max(1, points - 1)) for n in range(points)})
    trials = {"panda": (memory, "panda")}
    if terms.verifier and terms.governor:
        trials["ur5e"] = memory, "ur5e"
        trials |= {f"starters_{layer}": (swapped(memory, layer), "panda") for layer in LAYERS}
    return {
        "terms": terms.model_dump(exclude={"id", "tasks"}),
        "memory_sha256": memory.sha256,
        "episodes_spent": Allowance(memory).spent,
        "decisions": [f"{r.event}: {r.summary} ({r.reason})" for r in memory.records],
        **{name: measure(*trial, states, workers) for name, trial in trials.items()},
        "curve": [
            {"episodes_spent": steps[n][0]} | measure(steps[n][1], "panda", states, workers)
            for n in picks
        ],
    }


@app.command()
def score(
    folders: list[Path],
    states: Annotated[int, typer.Option(min=1, max=10, help="Of each task, from 30 on")] = 5,
    points: Annotated[int, typer.Option(min=2, help="On each curve")] = 5,
    workers: int = 2,
) -> None:
    found = [sorted([*own.glob("memory"), *own.glob("*/memory")]) for own in folders]
    if not all(found):
        raise typer.BadParameter(f"{folders[found.index([])]} holds no run")
    folders = [memory.parent for own in found for memory in own]
    if len({folder.resolve().name for folder in folders}) < len(folders):
        raise typer.BadParameter("each folder needs a name of its own")
    runs = {f.resolve().name: scored(f, states, points, workers) for f in folders}
    full = {n: r for n, r in runs.items() if r["terms"]["verifier"] and r["terms"]["governor"]}
    for name in runs.keys() - full.keys():
        own = runs[name]["panda"]["by_task"]
        runs[name]["against"] = {n: difference(own, r["panda"]["by_task"]) for n, r in full.items()}
    for name, run in runs.items():
        curve = ", ".join(f"{p['episodes_spent']}: {p.get('successes')}" for p in run["curve"])
        print(f"{name}: successes by episodes spent: {curve}")
    facts = {"taught": TAUGHT, "scored": SCORED, "states": [FIRST_STATE, FIRST_STATE + states - 1]}
    save("outside_proposer", facts | {"runs": runs})


if __name__ == "__main__":
    app()
