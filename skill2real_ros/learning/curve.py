"""Measuring checkpoints for the learning curve, and filming what the result still gets wrong."""

from collections import Counter
from dataclasses import replace

from skill2real_ros.core.outputs import write_whole
from skill2real_ros.evaluation.episode import Actor, Bench, Job
from skill2real_ros.learning.filming import film_new_skills
from skill2real_ros.learning.findings import cause_of
from skill2real_ros.learning.roles import Context, Trials
from skill2real_ros.learning.run_folder import CurvePoint, FailureVideo, Result, RunFolder
from skill2real_ros.learning.sampler import Sampler
from skill2real_ros.learning.verifier import RuleVerifier
from skill2real_ros.memory.memory import Memory


class Curve:
    """Its episodes are outside the budget, and no role sees them."""

    def __init__(self, bench: Bench, evaluator: Actor, context: Context, folder: RunFolder) -> None:
        plan = context.plan
        self._bench = bench
        self._evaluator = evaluator
        self._folder = folder
        self._videos = plan.videos
        sampler, states = Sampler(), dict.fromkeys(plan.curve_states)
        self._episodes = [sampler.unseen(scene, state) for scene in plan.scenes for state in states]
        self._trials = Trials(
            bench,
            RuleVerifier(context),
            context.max_force,
            folder.curve_trials,
            evaluator,
            randomization=plan.randomization,
            purpose="evaluation",
        )

    def has(self, rounds: int, memory: Memory) -> bool:
        points = self._folder.curve.read()
        return any((p.rounds, p.memory_sha256) == (rounds, memory.sha256) for p in points)

    def measure(self, rounds: int, memory: Memory, episodes_used: int) -> CurvePoint | None:
        """Add a point, unless it is there already."""
        known = [(point.episodes, point.memory_sha256) for point in self._folder.curve.read()]
        there = (episodes_used, memory.sha256) in known and self.has(rounds, memory)
        if there or not self._episodes:
            return None
        point = CurvePoint(
            rounds=rounds,
            memory_sha256=memory.sha256,
            episodes=episodes_used,
            results=self._results(memory),
        )
        self._folder.curve.append(point)
        return point

    def film(self, memory: Memory) -> None:
        """Each new skill, and one failure of each cause, from the commonest down."""
        if self._videos:
            film_new_skills(memory, self._bench, self._evaluator, self._folder)
        failures = [result for result in self._results(memory) if not result.success]
        causes = Counter(result.cause for result in failures).most_common(self._videos)
        done = {
            v.result.cause for v in self._folder.videos.read() if v.memory_sha256 == memory.sha256
        }
        chosen = [next(r for r in failures if r.cause == c) for c, _ in causes if c not in done]
        episodes = [r.episode.under(self._trials.randomization, "evaluation") for r in chosen]
        jobs = [Job(memory, replace(episode, video=True)) for episode in episodes]
        for result, rollout in zip(chosen, self._bench.run(jobs, self._evaluator), strict=True):
            file = f"videos/{memory.sha256[:8]}-{result.cause}.mp4"
            write_whole(self._folder.path / file, rollout.video)
            video = FailureVideo(file=file, memory_sha256=memory.sha256, result=result)
            self._folder.videos.append(video)

    def _results(self, memory: Memory) -> list[Result]:
        return [
            Result(
                episode=trial.episode,
                instruction=trial.instruction,
                success=trial.good,
                cause=cause_of(trial),
            )
            for trial in self._trials.run(memory, self._episodes)
        ]
