"""The Verifier and the Governor with a model's words added. The rules still decide."""

from collections import defaultdict
from dataclasses import replace

from skill2real_ros.config.models import Role
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.evaluation.diagnosis import screened
from skill2real_ros.executor.briefing import call_trace, timeless
from skill2real_ros.executor.trace import Outcome
from skill2real_ros.learning.governor.paired import PairedGovernor
from skill2real_ros.learning.governor.pairs import tally
from skill2real_ros.learning.roles import Case, Context, Diagnosis, Pairs, Trials, Verdict
from skill2real_ros.learning.verifier import RuleVerifier
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client
from skill2real_ros.llm.prompt import Picture, fenced
from skill2real_ros.sim.evidence import Evidence

_MAX_REVIEW = 2000  # characters


class Wording(Schema):
    hint: str


class Review(Schema):
    review: str


def client_for(role: Role, context: Context) -> Client:
    plan = context.plan
    return Client(role, plan.models, CallLog.of_run(context.folder), plan.budget.tokens)


class ModelVerifier:
    """The model is told the cause and what the robot could observe, so it has nothing to leak."""

    def __init__(self, context: Context) -> None:
        self._rules = RuleVerifier(context)
        self._client = client_for("verifier", context)

    def diagnose(self, outcome: Outcome, evidence: Evidence) -> Diagnosis | None:
        diagnosis = self._rules.diagnose(outcome, evidence)
        if diagnosis is None or not evidence.frames:
            return diagnosis
        facts = {
            "Instruction": evidence.instruction,
            "Cause": str(diagnosis),
            "Calls": call_trace(outcome.steps),
            "The skill's last word": timeless(outcome.message),
        }
        pictures = [Picture(frame.caption, frame.jpeg) for frame in evidence.frames]
        try:
            hint = self._client.ask(["verifier"], facts, Wording, pictures).hint
        except Skill2RealError as error:
            if error.code != ErrorCode.MODEL_FAILED:
                raise
            return diagnosis
        return screened(replace(diagnosis, hint=" ".join(hint.split()) or diagnosis.hint), evidence)


class ModelGovernor:
    def __init__(self, context: Context) -> None:
        self._evidence = PairedGovernor(context)
        self._client = client_for("governor", context)

    def judge(self, case: Case, trials: Trials) -> Verdict:
        verdict = self._evidence.judge(case, trials)
        facts = {
            "Proposal": f"{case.proposal.summary}\n\nFor: {case.proposal.diagnosis}",
            "Change": fenced(case.parent.diff(case.candidate), "diff"),
            "Validation": _by_task(verdict.validation),
            "Regression set": _by_task(verdict.regression),
            "Decision": timeless(
                f"{'Admitted' if verdict.admit else 'Rejected'}: {verdict.reason}"
            ),
        }
        try:
            review = self._client.ask(["governor"], facts, Review).review
        except Skill2RealError as error:  # a decision is not lost for want of a comment
            if error.code not in (ErrorCode.MODEL_FAILED, ErrorCode.BUDGET_SPENT):
                raise
            return verdict
        return replace(verdict, review=review.strip()[:_MAX_REVIEW])


def _by_task(pairs: Pairs) -> str:
    groups: dict[str, Pairs] = defaultdict(list)
    for pair in pairs:
        groups[pair[0].instruction].append(pair)
    return "\n".join(f'"{instruction}": {tally(group)}' for instruction, group in groups.items())
