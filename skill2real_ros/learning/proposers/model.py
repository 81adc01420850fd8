"""The model Proposer. It knows tasks by number and instruction, and never by scene."""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest
from typing import Literal, TypeVar

from pydantic import Field

from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.evaluation.faults import Fault
from skill2real_ros.executor.briefing import all_files, api_reference, call_trace, timeless
from skill2real_ros.learning.governor.decision import well_formed
from skill2real_ros.learning.model_roles import client_for
from skill2real_ros.learning.roles import Context, Proposal, Trial, Trials
from skill2real_ros.llm.client import Client
from skill2real_ros.llm.prompt import Picture
from skill2real_ros.memory.entry import Layer
from skill2real_ros.memory.memory import Memory

_FAILURES, _PICTURED, _SUCCESSES = 6, 3, 2  # episodes that are shown
_REJECTIONS = 8
_MAX_WORDS = 1000  # characters of a summary or diagnosis
_EXECUTION = {
    "direct": "The brain's run_task carries out each instruction, with no model.",
    "auto": "The brain's run_task carries out each instruction that it can read.",
    "model": "A model reads the entries, and writes a program for each stage that may call them.",
}


class File(Schema):
    path: str
    text: str


class Edit(Schema):
    diagnosis: str = Field(description="What is wrong or missing")
    summary: str = Field(description="The change, in one line")
    files: list[File]
    delete: list[str] = Field(description="Paths of files to remove")


class Change(Edit):
    kind: Literal["improve", "refactor"]
    fault: Fault
    tasks: list[int] = Field(description="Numbers of the tasks to validate it on")


EditT = TypeVar("EditT", bound=Edit)


class ModelProposer:
    def __init__(self, context: Context) -> None:
        self._client = client_for("proposer", context)
        self._execution = _EXECUTION[context.plan.executor]

    def propose(
        self, memory: Memory, layer: Layer, results: Sequence[Trial], trials: Trials
    ) -> Proposal | None:
        scenes = dict(enumerate(dict.fromkeys(trial.episode.scene for trial in results), 1))
        numbers = {scene: number for number, scene in scenes.items()}
        failures = _varied([trial for trial in results if not trial.good or trial.diagnosis])
        shown = [*failures[:_FAILURES], *[t for t in results if t not in failures][:_SUCCESSES]]
        facts = {
            "Robot API": api_reference(),
            "Memory": all_files(memory),
            "Training": f"Only files in {layer}/ may change. {self._execution}",
            "Tasks": "\n".join(_task(number, scene, results) for number, scene in scenes.items()),
            "Episodes": "\n\n".join(
                f"## Episode {n}, of task {numbers[trial.episode.scene]}\n\n{_episode(trial)}"
                for n, trial in enumerate(shown, 1)
            ),
            "Earlier rejections": rejections(memory),
        }
        pictures = [
            Picture(f"Episode {n}, {frame.caption}:", frame.jpeg)
            for n, trial in enumerate(shown[:_PICTURED], 1)
            for frame in trial.frames
        ]

        def to_proposal(change: Change) -> Proposal:
            if not change.tasks or set(change.tasks) - scenes.keys():
                raise invalid(f"tasks must be one or more of the numbers 1 to {len(scenes)}")
            chosen = [scenes[number] for number in dict.fromkeys(change.tasks)]
            return proposal_of(self._client, change, chosen, change.kind, change.fault)

        return draft(self._client, "proposer", facts, pictures, Change, to_proposal, memory, layer)


def draft(
    client: Client,
    prompt: str,
    facts: Mapping[str, str],
    pictures: Sequence[Picture],
    schema: type[EditT],
    to_proposal: Callable[[EditT], Proposal],
    memory: Memory,
    layer: Layer | None,
) -> Proposal | None:
    """One that the model cannot repair is still returned, so that the ledger gets the reason."""
    refused: list[Proposal] = []

    def check(edit: EditT) -> None:
        if edit.files or edit.delete:
            proposal = to_proposal(edit)
            try:
                well_formed(memory, proposal, layer)
            except Skill2RealError:
                refused.append(proposal)
                raise

    try:
        edit = client.ask((prompt, "entries", "skills"), facts, schema, pictures, check)
    except Skill2RealError as error:
        if error.code == ErrorCode.MODEL_FAILED and refused:
            return refused[-1]
        raise
    return to_proposal(edit) if edit.files or edit.delete else None


def proposal_of(
    client: Client,
    edit: Edit,
    scenes: Sequence[str],
    kind: Literal["improve", "refactor"] = "improve",
    fault: Fault = "",
) -> Proposal:
    summary, diagnosis = (" ".join(t.split())[:_MAX_WORDS] for t in (edit.summary, edit.diagnosis))
    files = dict.fromkeys(edit.delete) | {file.path: file.text for file in edit.files}
    return Proposal(client.name, summary, diagnosis, files, scenes, kind, fault)


def rejections(memory: Memory) -> str:
    records = [record for record in memory.records if record.event == "reject"][-_REJECTIONS:]
    lines = (
        f"- {r.summary} (in {', '.join(r.changes)}). Refused: {r.reason}. {r.review}".strip()
        for r in records
    )
    return timeless("\n".join(lines))


def _varied(failures: Sequence[Trial]) -> list[Trial]:
    """One of each cause in turn, from the commonest down, and within a cause one of each task."""
    groups: dict[str, list[Trial]] = defaultdict(list)
    seen: Counter[tuple[str, str]] = Counter()
    turns = []
    for trial in failures:
        seen[_cause(trial), trial.episode.scene] += 1
        turns.append(seen[_cause(trial), trial.episode.scene])
    for _, trial in sorted(zip(turns, failures, strict=True), key=lambda pair: pair[0]):
        groups[_cause(trial)].append(trial)
    rows = zip_longest(*sorted(groups.values(), key=len, reverse=True))
    return [trial for row in rows for trial in row if trial]


def _cause(trial: Trial) -> str:
    return trial.diagnosis.cause if trial.diagnosis else "succeeded" if trial.good else "failed"


def _task(number: int, scene: str, results: Sequence[Trial]) -> str:
    own = [trial for trial in results if trial.episode.scene == scene]
    endings = ", ".join(f"{n} {cause}" for cause, n in Counter(map(_cause, own)).most_common())
    return f'{number}. "{own[0].instruction}": {endings}'


def _episode(trial: Trial) -> str:
    ending = "claimed success" if trial.error == "none" else f"said {trial.error}: {trial.message}"
    verdict = f"It {'succeeded' if trial.good else 'failed'}. The skill {timeless(ending)}"
    diagnosis = f"\nDiagnosis: {trial.diagnosis}" if trial.diagnosis else ""
    return f"{verdict}{diagnosis}\n{call_trace(trial.steps)}"
