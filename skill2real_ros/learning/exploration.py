"""Exploration: a model finds a way to do a task, and the way is distilled into entries."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from skill2real_ros.config import Cell
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.evaluation.episode import Bench, Job, Rollout
from skill2real_ros.executor.briefing import all_files, api_reference, timeless
from skill2real_ros.executor.staged import ModelActor, told
from skill2real_ros.learning.baseline import Surveyed, unguarded
from skill2real_ros.learning.governor.decision import Court, mastered
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.proposers.model import Edit, draft, proposal_of, rejections
from skill2real_ros.learning.roles import Context, Trial, Trials
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.verifier import RuleVerifier
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client
from skill2real_ros.memory.memory import Memory
from skill2real_ros.perception.recognition.catalogue import load_catalogue

# known: the memory needed no help. unsolved: no attempt worked. rejected: no distillate did.
Ending = Literal["known", "learned", "unsolved", "rejected"]


@dataclass(frozen=True)
class Finding:
    scene: str
    instruction: str
    ending: Ending
    reason: str = ""


class Explorer:
    """Of the plan, `rollouts` bounds the attempts at a task and `proposals` the distillates."""

    def __init__(
        self,
        bench: Bench,
        cell: Cell,
        context: Context,
        memory: Memory,
        on_decision: Callable[[Memory], None],
        say: Callable[[str], None] = lambda _: None,
    ) -> None:
        plan, log = context.plan, CallLog.of_run(context.folder)
        self.memory = memory
        self._bench = bench
        self._plan = plan
        self._max_force = context.max_force
        self._on_decision = on_decision
        self._say = say
        self._actor = ModelActor(Client("executor", plan.models, log, plan.budget.tokens))
        self._distiller = Client("proposer", plan.models, log, plan.budget.tokens)
        self._verifier = RuleVerifier(context)
        self._sampler = Sampler(plan.seed)
        self._trials = Trials(bench, self._verifier, context.max_force)  # with no model
        catalogue = load_catalogue(cell.catalogue).sha256
        self._court = Court(PairedGovernor(context), self._trials, self._sampler, catalogue)

    def explore(self, scene: str) -> Finding:
        episodes = (self._sampler.training(scene, n) for n in range(self._plan.rollouts))
        for episode in episodes:
            [alone] = self._trials.run(self.memory, [episode])
            if not alone.good:
                break
        else:
            return Finding(scene, alone.instruction, "known", "the memory does it by itself")
        self._say(f'"{alone.instruction}": by itself, {alone.diagnosis}')
        advice: list[str] = []
        for number in range(self._plan.rollouts):
            job = Job(self.memory, self._sampler.training(scene, number))
            [rollout] = self._bench.run([job], replace(self._actor, advice="\n\n".join(advice)))
            if rollout.record.success and rollout.evidence.peak_force <= self._max_force:
                self._say(f"attempt {number + 1} worked, in {len(rollout.outcome.value)} stages")
                return self._distil(alone, rollout)
            why = f"{self._verifier.diagnose(rollout.outcome, rollout.evidence)}"
            why = timeless(f"{why} {rollout.outcome.message}").strip()
            self._say(f"attempt {number + 1} failed: {why}")
            advice.append(f"Attempt {number + 1} failed: {why}\n\n{told(rollout.outcome.value)}")
        return Finding(scene, alone.instruction, "unsolved", why)

    def _distil(self, alone: Trial, success: Rollout) -> Finding:
        scene, client = alone.episode.scene, self._distiller
        reason = "the model proposed nothing"
        for _ in range(self._plan.proposals):
            facts = {
                "Robot API": api_reference(),
                "Memory": all_files(self.memory),
                "Frozen, and not to be changed": ", ".join(sorted(self.memory.frozen)),
                "Instruction": alone.instruction,
                "The memory by itself": timeless(f"{alone.diagnosis} {alone.message}"),
                "What worked": told(success.outcome.value),
                "Earlier rejections": rejections(self.memory),
            }
            try:
                proposal = draft(
                    client,
                    "distiller",
                    facts,
                    (),
                    Edit,
                    lambda edit: proposal_of(client, edit, [scene]),
                    self.memory,
                    None,
                )
            except Skill2RealError as error:
                if error.code != ErrorCode.MODEL_FAILED:
                    raise
                proposal, reason = None, error.message
            if proposal is None:
                break
            self._say(f"proposed {proposal.summary}")
            known = mastered(self.memory)
            kept = Surveyed(known, self.memory, unguarded(known, [scene]), self._trials)
            self.memory = self._court.decide(self.memory, proposal, None, kept)
            self._on_decision(self.memory)
            decision = self.memory.records[-1]
            reason = decision.reason
            if decision.event == "admit":
                return Finding(scene, alone.instruction, "learned", reason)
            self._say(f"rejected, {reason}")
        return Finding(scene, alone.instruction, "rejected", reason)
