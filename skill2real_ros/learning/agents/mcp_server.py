"""The MCP tools. Each docstring is what a client's model reads.

The memory's folder and the tasks are fixed at the start, so no argument is a path on disk.
"""

import inspect
import itertools
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from anyio import from_thread, to_thread
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import Field

from skill2real_ros import __version__
from skill2real_ros.core import protocol, types
from skill2real_ros.core.cancellation import cancellable, raise_if_cancelled
from skill2real_ros.core.errors import ErrorCode, Skill2RealError, unknown_name
from skill2real_ros.core.files import read_text
from skill2real_ros.evaluation.faults import Fault
from skill2real_ros.learning import findings
from skill2real_ros.learning.agents import workbench
from skill2real_ros.learning.agents.allowance import Allowance
from skill2real_ros.learning.agents.drafts import require_current
from skill2real_ros.learning.agents.workers import WarmWorkers
from skill2real_ros.learning.roles import Proposal, Trial
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.store import load_memory, update_memory
from skill2real_ros.suites.registry import load_task

Result = TypeVar("Result")
Tasks = Annotated[list[str], Field(min_length=1, description="Names from list_tasks")]
Texts = Annotated[
    dict[str, str | None],
    Field(description="Whole new texts by path, such as cerebellum/pick.py; null deletes a file"),
]
_READS = ToolAnnotations(read_only_hint=True)
_RECENT_RECORDS = 20
_INSTRUCTIONS = (
    "Improve a robot's memory of skills. Call read_api, read_memory and list_tasks; attempt some "
    "tasks; write files that mend the commonest cause of failure; attempt with them; then propose."
)


def build_server(folder: Path, scenes: Sequence[str], workers: WarmWorkers) -> MCPServer:
    server = MCPServer("skill2real", instructions=_INSTRUCTIONS, version=__version__)
    tools = _Tools(folder, scenes, workers)
    for reader in (tools.read_api, tools.read_memory, tools.list_tasks, tools.attempt):
        server.add_tool(reader, annotations=_READS, structured_output=False)
    server.add_tool(tools.propose)
    server.add_tool(tools.rollback)
    return server


class _Tools:
    def __init__(self, folder: Path, scenes: Sequence[str], workers: WarmWorkers) -> None:
        self._folder = folder
        self._instructions = {scene: load_task(scene).instruction for scene in scenes}
        self._workers = workers

    def read_api(self) -> str:
        """How entries are written, and the robot API that they call."""
        guide = read_text(Path(__file__).with_name("templates") / "entries.md")
        return "\n".join([guide, *map(inspect.getsource, (protocol, types))])

    def read_memory(self, entries: list[str] | None = None) -> dict[str, Any]:
        """The memory's hash, its latest history, and the files of the named entries, or of all."""
        with _explained():
            memory = load_memory(self._folder)
            chosen = [
                memory.entry(name) for name in (memory.entries if entries is None else entries)
            ]
            paths = [path for entry in chosen for path in (entry.card_path, entry.code_path)]
            told = {"event", "author", "summary", "diagnosis", "reason"}
            return {
                "memory_sha256": memory.sha256,
                "frozen": sorted(memory.frozen),
                "unvalidated": bool(memory.unvalidated),
                "entries": {name: entry.layer for name, entry in memory.entries.items()},
                "files": {path: memory.files[path] for path in paths},
                "ledger": [r.model_dump(include=told) for r in memory.records[-_RECENT_RECORDS:]],
            } | Allowance(memory).facts

    def list_tasks(self) -> dict[str, str]:
        """Each task's name, with the instruction that the robot is given."""
        return self._instructions

    async def attempt(
        self,
        context: Context,
        tasks: Tasks,
        states: Annotated[Sequence[int], Field(description="Initial states, within 0-19")] = (0, 1),
        files: Texts | None = None,
        placements: Annotated[int, Field(ge=0, description="New placements for each state")] = 0,
        seed: Annotated[int, Field(ge=0, description="Of the new placements")] = 0,
        fault: Fault = "",
        show: Annotated[int, Field(ge=0, le=10, description="Failures given in full")] = 3,
    ) -> list[Any]:
        """Run training episodes, with `files` laid over the memory. It changes nothing.

        Returns counts by verdict, cause and task, and then some failures, each with its goals, call
        trace and key frames. An episode takes a few seconds. A `fault` drops the first load or
        misses the first grasp.
        """

        def run(workshop: workbench.Workshop) -> list[Any]:
            scenes = self._scenes(tasks)
            episodes = workbench.training_episodes(scenes, states, placements, seed, fault)
            memory = workbench.overlaid(load_memory(self._folder), files or {})
            trials = workshop.attempt(memory, episodes)
            content: list[Any] = [findings.tally(trials, memory.sha256) | Allowance(memory).facts]
            for trial in _examples(trials)[:show]:
                content.append(findings.account(trial))
                for frame in trial.frames:
                    content += [findings.caption(frame), Image(data=frame.jpeg, format="jpeg")]
            return content

        return await self._in_workshop(context, run)

    async def propose(
        self,
        context: Context,
        files: Texts,
        based_on: Annotated[str, Field(description="The memory_sha256 that read_memory gave")],
        summary: str,
        tasks: Tasks,
        diagnosis: str = "",
        author: str = "outside",
        kind: Literal["improve", "refactor", "faster"] = "improve",
        layer: Layer | None = None,
        fault: Fault = "",
        max_pairs: Annotated[int, Field(ge=1, le=5000)] = workbench.Terms.max_pairs,
        keep: Annotated[Sequence[str], Field(description="Tasks that must go on working")] = (),
        keep_episodes: Annotated[int, Field(ge=1, le=100)] = 1,
        regression_pairs: Annotated[
            int, Field(ge=0, description="Most fresh pairs for the other tasks that it touches")
        ] = workbench.Terms.regression_pairs,
    ) -> dict[str, Any]:
        """Send a change to the Governor, which may take minutes. The ledger records its decision.

        The change and the memory run the same new episodes of `tasks`. To improve, it must win
        at least 6 pairs; a refactoring, merge or retirement need only do no harm, and a change
        of the kind `faster` must also save time. A false
        `done` loses a pair. Every changed function must run in them: plant a `fault` to reach
        recovery code.
        """

        def run(workshop: workbench.Workshop) -> dict[str, Any]:
            proposal = Proposal(author, summary, diagnosis, files, self._scenes(tasks), kind, fault)
            served = list(self._instructions)
            terms = workbench.Terms(
                layer, max_pairs, self._scenes(keep), keep_episodes, served, regression_pairs
            )
            with workbench.open_for_changes(self._folder) as (memory, folder):
                require_current(memory, files, based_on)
                return workbench.last_decision(workshop.propose(memory, folder, proposal, terms))

        return await self._in_workshop(context, run)

    def rollback(self, author: Annotated[str, Field(max_length=200)] = "outside") -> dict[str, str]:
        """Undo the latest admitted change that still stands."""
        with _explained(), workbench.open_for_changes(self._folder) as (memory, folder):
            earlier = memory.rollback(author)
            update_memory(earlier, folder, memory.sha256)
        return {"memory_sha256": earlier.sha256, "summary": earlier.records[-1].summary}

    def _scenes(self, tasks: Sequence[str]) -> list[str]:
        names = list(dict.fromkeys(task.strip() for task in tasks))
        for name in names:
            if name not in self._instructions:
                raise unknown_name(ErrorCode.INVALID_ARGUMENT, "task", name, self._instructions)
        return names

    async def _in_workshop(
        self, context: Context, work: Callable[[workbench.Workshop], Result]
    ) -> Result:
        """Off the event loop, so that the server still answers, and hears a cancel."""
        abandoned, episodes = threading.Event(), itertools.count(1)

        def report() -> None:
            raise_if_cancelled()
            from_thread.run(context.report_progress, next(episodes), None, "episodes")

        def run() -> Result:
            with (
                _explained(),
                cancellable(abandoned.is_set),
                self._workers.workshop(report) as shop,
            ):
                raise_if_cancelled()
                return work(shop)

        try:
            return await to_thread.run_sync(run, abandon_on_cancel=True)
        finally:
            abandoned.set()


def _examples(trials: Sequence[Trial]) -> list[Trial]:
    """One failure of each cause, and then the others."""
    failures = findings.failures(trials)
    groups = [list(group) for _, group in itertools.groupby(failures, findings.cause_of)]
    return [trial for turn in itertools.zip_longest(*groups) for trial in turn if trial]


@contextmanager
def _explained() -> Iterator[None]:
    """The library shows a client the message of a ToolError only."""
    try:
        yield
    except (Skill2RealError, OSError) as error:
        raise ToolError(str(error)) from None
