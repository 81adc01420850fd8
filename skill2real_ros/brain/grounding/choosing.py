"""Which reading of a clause the scene bears out."""

from skill2real_ros.brain.grounding import answers as replies
from skill2real_ros.brain.grounding.acts import IT, Acts, HiddenError
from skill2real_ros.brain.grounding.discourse import Discourse
from skill2real_ros.brain.grounding.doubts import Doubt, either
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.grounding.verbs import enact
from skill2real_ros.brain.language.frames import MOVES
from skill2real_ros.brain.language.meaning import Clause, Link, Step
from skill2real_ros.brain.language.scanner import TOLERANCE
from skill2real_ros.core.errors import Skill2RealError

_AS_LIKELY = 0.25  # readings whose costs differ by less than this must agree
RANKS = {"which": 0, "count": 1}  # of doubts that say more than the failure of a cheaper reading


def in_context(
    scene: Scene, settled: dict[str, object], steps: list[Step], said: Discourse
) -> Discourse:
    """The first of some steps, in the light of the second."""
    step, thing = steps[0], steps[0].readings[0][1].thing
    after = [clause for own in steps[1:2] for _, clause in own.readings]
    is_moved = (
        bool(after) and after[0].act in MOVES and bool(after[0].thing and after[0].thing.pronoun)
    )
    if is_moved and not said.last:
        # In "the cup on the mat, put it away", the first words only say which.
        least = step.readings[0][0] - 0.5
        topics = [
            (least, c)
            for _, c in step.readings
            if not c.act and not c.to and not c.state and not c.particle
        ]
        step = step._replace(readings=(*topics[:1], *step.readings))
    # In "before you shut it, put the cup in the drawer", the noun follows its pronoun.
    if thing and thing.pronoun and not said.mentions and steps[1:] and steps[1].timing == "sooner":
        said.mentions = _best(scene, settled, steps[1], said).mentions
    try:
        return _best(scene, settled, step, said)
    except Doubt as doubt:
        # In "put the cup away, the red one", the answer comes with the request.
        hints = [clause for clause in after if not clause.act and not clause.to]
        if doubt.kind != "which" or not hints or not (own := replies.among(hints[0], doubt, scene)):
            raise
        settled |= {
            doubt.words: own,
            f"clause {after[0].text}": Step(((0.0, Clause("again")),)),
        }
        return _best(scene, settled, step, said)


def _best(scene: Scene, settled: dict[str, object], step: Step, said: Discourse) -> Discourse:
    """The likeliest reading that makes sense. If another as likely disagrees, it asks."""
    text, least = step.readings[0][1].text, step.readings[0][0]
    answer = settled.get(f"clause {text}")
    readings = answer.readings if isinstance(answer, Step) else step.readings
    least = readings[0][0]
    results: list[tuple[float, Clause, Discourse]] = []
    errors: list[tuple[float, Exception]] = []
    for cost, clause in readings:
        if cost > (
            results[0][0] + _AS_LIKELY if results else least + TOLERANCE + 0.5 * (not clause.act)
        ):
            break
        if isinstance(to := settled.get(clause.text), Link):
            clause = clause._replace(act="put", to=to, particle="")
        own = said.fork()
        try:
            enact(Acts(scene, own, settled), clause)
            results.append((cost, clause, own))
        except (Skill2RealError, HiddenError) as error:
            errors.append((cost, error))
    limit = results[0][0] - 0.35 if results else least + 0.7
    for cost, own_error in errors:
        is_telling = isinstance(own_error, Doubt) and own_error.kind in RANKS
        if (is_telling or isinstance(own_error, HiddenError)) and cost <= limit:
            raise own_error
    if not results:
        raise errors[0][1]
    outcomes = {
        (tuple(own.goals), tuple(own.in_hand)): (clause, own)
        for _, clause, own in reversed(results)
    }
    if len(outcomes) > 1:
        options = [(_gloss(clause), clause) for clause, _ in outcomes.values()]
        message = f"By '{text}', do you mean {either([label for label, _ in options])}?"
        raise Doubt("verb", text, message, options)
    return results[0][2]


def _gloss(clause: Clause) -> str:
    to = (
        " ".join([clause.to.relation, *(mark.text for mark in clause.to.marks)])
        if clause.to
        else ""
    )
    thing = clause.thing or IT
    return f"{clause.verb} ({thing.text}{' things' * thing.is_bare_count}) {to}".strip()
