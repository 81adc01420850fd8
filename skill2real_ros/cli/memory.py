"""`memory`: reading and managing memories."""

from pathlib import Path
from typing import Annotated, Literal
from uuid import uuid4

from typer import Argument, Option, Typer

from skill2real_ros.cli.basics import MEMORY_HELP, Json, Suite
from skill2real_ros.cli.output import FAILED, Output, reporting
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.outputs import require_folder
from skill2real_ros.memory.entry import LAYERS, Layer
from skill2real_ros.memory.ledger import Experiment
from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.scaffold import write_skill
from skill2real_ros.memory.store import (
    editing,
    load_memory,
    memory_path,
    save_memory,
    update_memory,
)

app = Typer(help=MEMORY_HELP, no_args_is_help=True)
Name = Annotated[str, Argument(help="A shipped memory's name, or a folder")]
_AUTHOR = "outside"


@app.command()
def path(memory: Name = "default", as_json: Json = False) -> None:
    """Print a memory's folder."""
    with reporting(as_json) as output:
        output.result = {"path": str(memory_path(memory))}
        output.say(output.result["path"])


@app.command()
def show(memory: Name = "default", as_json: Json = False) -> None:
    """Print the skills, their parameters and the ledger."""
    with reporting(as_json) as output:
        loaded = load_memory(memory)
        frozen = [layer for layer in LAYERS if layer in loaded.frozen]
        bulky = {"changes", "validation", "regression"}
        output.result = {
            "memory_sha256": loaded.sha256,
            "parent": loaded.parent,
            "frozen": frozen,
            "entries": [
                {"name": entry.name, "layer": entry.layer, **entry.card.model_dump(mode="json")}
                for entry in loaded.entries.values()
            ],
            "ledger": [record.model_dump(exclude=bulky) for record in loaded.records],
        }
        output.say(f"sha256 {loaded.sha256}\nfrozen: {', '.join(frozen) or 'nothing'}")
        _tell_validation(loaded, output)
        output.say("")
        for entry in loaded.entries.values():
            output.say(f"{entry.layer}/{entry.name}: {entry.card.rule}")
            for name, parameter in entry.card.parameters.items():
                output.say(f"    {name} = {parameter.value}  {parameter.meaning}")
        output.say("\nledger:")
        for record in loaded.records:
            reason = f" ({record.reason})" if record.reason else ""
            output.say(f"    {record.event} by {record.author}: {record.summary}{reason}")


@app.command()
def diff(before: Name, after: Name, as_json: Json = False) -> None:
    """Print how the skills of two memories differ."""
    with reporting(as_json) as output:
        old, new = load_memory(before), load_memory(after)
        output.result = {"changed": list(old.changes_to(new)), "diff": old.diff(new)}
        output.say(output.result["diff"] or "no difference")


@app.command()
def verify(memory: Name = "default", as_json: Json = False) -> None:
    """Check frozen files against their hashes, and type-check every skill."""
    with reporting(as_json) as output:
        folder = memory_path(memory)
        try:
            loaded = load_memory(folder)
            _type_check(loaded)
            output.say(f"ok: {len(loaded.entries)} entries, {len(loaded.records)} ledger records")
            output.result = {"ok": True, "memory_sha256": loaded.sha256}
            _tell_validation(loaded, output)
        except Skill2RealError as error:
            output.say(error)
            output.result = {"ok": False, "error": error.code.label, "message": error.message}
            output.status = FAILED


@app.command()
def freeze(
    memory: Name,
    layer: Annotated[Layer | None, Option(help="Freeze this layer only")] = None,
    as_json: Json = False,
) -> None:
    """Type-check a memory and seal it against changes."""
    with reporting(as_json) as output:
        with editing(memory) as (loaded, folder):
            _type_check(loaded)
            frozen = loaded.freeze(_AUTHOR, [layer] if layer else LAYERS)
            if frozen is not loaded:
                update_memory(frozen, folder, loaded.sha256)
        output.result = {"memory_sha256": frozen.sha256, "frozen": sorted(frozen.frozen)}
        output.say(f"frozen: {', '.join(sorted(frozen.frozen))}")
        _tell_validation(frozen, output)


@app.command()
def fork(
    memory: Name,
    folder: Annotated[Path, Argument(help="A new folder")],
    episodes: Annotated[
        int | None, Option(min=1, help="An experiment's budget, for attempt and propose together")
    ] = None,
    tasks: Annotated[str | None, Option(help="An experiment's only tasks, such as 7,46-50")] = None,
    suite: Suite = None,
    verifier: Annotated[Literal["rules", "none"], Option(help="none: no causes")] = "rules",
    governor: Annotated[Literal["paired", "none"], Option(help="none: no validation")] = "paired",
    as_json: Json = False,
) -> None:
    """Make a copy that can be changed. It keeps the lineage and the ledger."""
    with reporting(as_json) as output:
        experiment = None
        if episodes or suite or tasks is not None or "none" in (verifier, governor):
            experiment = Experiment(
                id=uuid4().hex,
                episodes=episodes,
                tasks=_scenes(suite, tasks),
                verifier=verifier != "none",
                governor=governor != "none",
            )
        child = load_memory(memory).fork(_AUTHOR, experiment)
        save_memory(child, folder := require_folder(folder))
        output.result = {"path": str(folder), "parent": child.parent}
        output.say(folder)
        _tell_validation(child, output)


@app.command()
def migrate(memory: Name, as_json: Json = False) -> None:
    """Write the missing imports into the skills of a memory that is not frozen."""
    with reporting(as_json) as output:
        with editing(memory) as (loaded, folder):
            result = loaded.migrate(_AUTHOR)
            _type_check(result)
            if result is not loaded:
                update_memory(result, folder, loaded.sha256)
        changed = list(loaded.changes_to(result))
        output.result = {"memory_sha256": result.sha256, "changed": changed}
        output.say("\n".join(changed) or "nothing to change")
        _tell_validation(result, output)


@app.command()
def new_skill(
    memory: Annotated[str, Argument(help="A memory's folder, from `memory fork`")],
    name: Annotated[str, Argument(help="In lower-case letters, digits and _")],
    layer: Annotated[Layer, Option(help="The layer that it belongs to")] = "cerebellum",
    as_json: Json = False,
) -> None:
    """Write a small skill, its card and its test, ready to edit. It overwrites nothing."""
    with reporting(as_json) as output:
        with editing(memory) as (loaded, folder):
            written = write_skill(loaded, folder, layer, name)
        output.result = {"files": list(map(str, written))}
        output.say("\n".join(output.result["files"]))


@app.command()
def rollback(memory: Name, as_json: Json = False) -> None:
    """Undo the latest admitted change in a memory that is not frozen."""
    with reporting(as_json) as output:
        with editing(memory) as (loaded, folder):
            earlier = loaded.rollback(_AUTHOR)
            update_memory(earlier, folder, loaded.sha256)
        output.result = {"memory_sha256": earlier.sha256, "summary": earlier.records[-1].summary}
        output.say(earlier.records[-1].summary)


def _type_check(memory: Memory) -> None:
    from skill2real_ros.executor.executor import Executor

    Executor(memory).close()


def _scenes(suite: str | None, tasks: str | None) -> list[str]:
    if not suite and tasks is None:
        return []
    from skill2real_ros.cli.options import choose_scenes
    from skill2real_ros.suites.registry import load_task

    return [load_task(scene).scene for scene in choose_scenes(suite, tasks, None)]


def _tell_validation(memory: Memory, output: Output) -> None:
    """On standard error, since scripts read the rest."""
    output.result["unvalidated"] = bool(memory.unvalidated)
    if memory.unvalidated:
        note = f"This memory {memory.unvalidated}. Hardware takes it only with --allow-unvalidated."
        Output(as_json=True).say(note)
