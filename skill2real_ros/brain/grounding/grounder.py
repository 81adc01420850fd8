"""From an instruction to an agenda: each clause in the reading that the scene bears out."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from skill2real_ros.brain.agenda import Agenda, Question
from skill2real_ros.brain.grounding import answers as replies
from skill2real_ros.brain.grounding.acts import Acts, HiddenError
from skill2real_ros.brain.grounding.conditions import holds
from skill2real_ros.brain.grounding.discourse import Discourse, Entry
from skill2real_ros.brain.grounding.doubts import Doubt, either, refusal
from skill2real_ros.brain.grounding.moving import finish
from skill2real_ros.brain.grounding.ordering import ordered, precedence, reconciled
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.grounding.sets import newcomers, strangers
from skill2real_ros.brain.grounding.verbs import enact
from skill2real_ros.brain.language.frames import MOVES
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase, Sentence, Step
from skill2real_ros.brain.language.reader import Reader
from skill2real_ros.brain.language.scanner import TOLERANCE
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

_AS_LIKELY = 0.25  # readings whose costs differ by less than this must agree
_SLOW = 0.5  # of the usual speed
_RANKS = {"which": 0, "count": 1}  # of doubts that say more than the failure of a cheaper reading


@dataclass
class _Progress:
    """How far the steps have been grounded."""

    said: Discourse = field(default_factory=Discourse)
    steps: list[Step] = field(default_factory=list)
    done: int = 0  # the rest are waiting
    was_met: bool | None = None  # the latest condition


class Grounder:
    def __init__(
        self, instruction: str, answers: Sequence[str], world: World, repertoire: Repertoire
    ) -> None:
        self._instruction, self._answers = instruction, list(answers)
        self._world, self._repertoire = world, repertoire
        self._settled: dict[str, object] = {}
        self._progress = _Progress()
        self._entries: list[Entry] = []
        self._judged: set[Thing] = set()
        self._may_look = False

    def start(self, may_look: bool = False) -> Agenda:
        self._world.look()
        lexicon = Lexicon(self._repertoire.words, self._world.robot.names())
        self._reader, self._scene = Reader(lexicon), Scene(self._world, self._repertoire, lexicon)
        self._settled, self._may_look = {}, may_look
        self._unused, text = list(self._answers), self._instruction
        while True:
            try:
                return self._agenda(text)
            except Question as question:
                if not self._unused or (may_look and question.code == ErrorCode.NOT_FOUND):
                    raise
                text = self._heed(self._unused.pop(0), question, text)

    def extend(self, agenda: Agenda, is_idle: bool) -> None:
        """After each look: takes in what has come into view, and what was waiting."""
        progress = self._progress
        if is_idle and progress.done < len(progress.steps):
            self._may_look = False
            while True:
                try:
                    self._progress = self._finished(self._advanced(progress, progress.steps, True))
                    break
                except Doubt as doubt:
                    if not self._unused:
                        raise
                    self._heed(self._unused.pop(0), doubt, "")
            self._fill(agenda)
        elif progress.said.rules:
            acts = Acts(self._scene, progress.said, self._settled)
            if fresh := list(newcomers(acts, self._judged)):
                progress.said.entries += fresh
                self._fill(agenda)
            agenda.strangers = strangers(acts)

    def _agenda(self, text: str) -> Agenda:
        reading = self._reader.read(text)
        progress = _Progress(Discourse(notes=reading.notes))
        for at, sentence in enumerate(reading.sentences):
            ahead = [own[0][0] for own in reading.sentences[at + 1 : at + 2]]
            progress = self._sentence(progress, sentence, ahead)
        self._progress, self._entries = self._finished(progress), []
        agenda = Agenda()
        self._fill(agenda)
        said = self._progress.said
        is_ruled_out = any(
            (s.condition or s.is_if_so or s.is_otherwise)
            and s.readings[0][1].act not in ("nothing", "remark")
            for s in progress.steps
        )
        if not (agenda.goals or agenda.waiting or said.rules or is_ruled_out):
            why = f"'{text.strip()[:200]}' asks for nothing to be done"
            if progress.steps and all(own.readings[0][1].act == "remark" for own in progress.steps):
                raise Question(f"{why}, as I read it. What should I do?", is_unread=True)
            raise refusal(why)
        if reading.is_slow:
            self._world.pace = _SLOW
        return agenda

    def _fill(self, agenda: Agenda) -> None:
        """Goals that the agenda has already stay as they are."""
        progress, scene = self._progress, self._scene
        said, pairs = progress.said, precedence(progress.steps)
        known = {entry.goal for entry in self._entries}
        self._entries += [e for e in reconciled(said, pairs, scene) if e.goal not in known]
        agenda.goals += [entry.goal for entry in self._entries if entry.goal not in agenda.goals]
        agenda.order |= ordered(self._entries, pairs)
        agenda.waiting = ", ".join(s.readings[0][1].text for s in progress.steps[progress.done :])
        agenda.is_open, agenda.note = bool(said.rules), "; ".join(dict.fromkeys(said.notes))
        agenda.strangers = strangers(Acts(scene, said, self._settled))
        busy = {goal.thing for goal in agenda.goals}
        for thing in {*said.spared, *said.excepted, *(g.thing for g in said.barred)} - busy:
            if thing:
                self._world.spare(thing)
        self._judged |= {thing for thing in self._world.things if thing.seen.name}

    def _sentence(self, progress: _Progress, sentence: Sentence, ahead: list[Step]) -> _Progress:
        errors = []
        for steps in sentence:
            try:
                return self._advanced(progress, [*progress.steps, *steps], False, ahead)
            except Skill2RealError as error:
                if isinstance(error, Doubt) and error.kind in _RANKS:
                    raise
                errors.append(error)
        raise errors[0]

    def _advanced(
        self, before: _Progress, steps: list[Step], is_resumed: bool, ahead: Sequence[Step] = ()
    ) -> _Progress:
        progress = _Progress(before.said.fork(), steps, before.done, before.was_met)
        if before.done < len(before.steps) and not is_resumed:
            self._check_words(progress)
            return progress
        for number in range(before.done, len(steps)):
            step, said = steps[number], progress.said
            said.step, said.is_conditional = (
                number,
                bool(step.condition or step.is_otherwise or step.is_if_so),
            )
            said.timing, coming = step.timing, [*steps[number:], *ahead]
            said.next_act = coming[1].readings[0][1].act if coming[1:] else "end"
            may_wait = said.may_wait = not (is_resumed and number == before.done)
            try:
                if step.condition and may_wait and self._may_change(step, said):
                    break
                if self._applies(step, progress):
                    progress.said = self._in_context(coming, said)
            except HiddenError as hidden:
                if not may_wait:
                    why = f"it could not look inside for '{step.readings[0][1].text}'"
                    raise Skill2RealError(ErrorCode.NOT_FOUND, why) from None
                said.entries += [Entry(hidden.opening, number)] if hidden.opening else []
                break
            except Doubt as doubt:
                doubt.clause = step.readings[0][1].text
                if not (
                    may_wait and doubt.code == ErrorCode.NOT_FOUND and self._may_show(progress)
                ):
                    raise
                break
            progress.done = number + 1
        self._check_words(progress)
        return progress

    def _in_context(self, steps: list[Step], said: Discourse) -> Discourse:
        """The first of some steps, in the light of the second."""
        step, thing = steps[0], steps[0].readings[0][1].thing
        after = [clause for own in steps[1:2] for _, clause in own.readings]
        is_moved = (
            bool(after)
            and after[0].act in MOVES
            and bool(after[0].thing and after[0].thing.pronoun)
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
        if (
            thing
            and thing.pronoun
            and not said.mentions
            and steps[1:]
            and steps[1].timing == "sooner"
        ):
            said.mentions = self._best(steps[1], said).mentions
        try:
            return self._best(step, said)
        except Doubt as doubt:
            # In "put the cup away, the red one", the answer comes with the request.
            hints = [clause for clause in after if not clause.act and not clause.to]
            if (
                doubt.kind != "which"
                or not hints
                or not (own := replies.among(hints[0], doubt, self._scene))
            ):
                raise
            self._settled |= {
                doubt.words: own,
                f"clause {after[0].text}": Step(((0.0, Clause("again")),)),
            }
            return self._best(step, said)

    def _finished(self, progress: _Progress) -> _Progress:
        if progress.done == len(progress.steps):
            finish(Acts(self._scene, progress.said, self._settled))
        return progress

    def _applies(self, step: Step, progress: _Progress) -> bool:
        said = progress.said
        if step.is_otherwise:
            if progress.was_met is None:
                raise refusal("'otherwise' follows no condition")
            if progress.was_met:
                return False
        if step.is_if_so and progress.was_met is None:
            raise refusal("'if so' follows no question that it can settle")
        if not step.condition:
            return not step.is_if_so or bool(progress.was_met)
        condition = step.condition
        earlier = [own.condition.subject for own in progress.steps[: said.step] if own.condition]
        if condition.subject.pronoun and earlier and not earlier[-1].pronoun:
            condition = condition._replace(subject=earlier[-1])
        elif (
            condition.subject.pronoun and (thing := step.readings[0][1].thing) and not thing.pronoun
        ):
            condition = condition._replace(subject=thing)  # as in "shut the drawer if it is open"
        previous = progress.steps[said.step - 1].condition if said.step else None
        if previous != step.condition or progress.was_met is None:
            acts = Acts(self._scene, said, self._settled)
            progress.was_met = holds(acts, condition, self._may_look)
        if not progress.was_met and step.readings[0][1].act != "nothing":
            said.notes.append(
                f"the condition '{step.condition.text}' ruled out '{step.readings[0][1].text}'"
            )
        return progress.was_met

    def _may_change(self, step: Step, said: Discourse) -> bool:
        """Whether the goals so far could change what a condition finds."""
        previous = self._progress.steps[said.step - 1 :][:1]
        is_new = not previous or previous[0].condition != step.condition
        return (
            is_new
            and bool(said.entries)
            and not said.taken
            and (step.timing == "then" or any(e.goal.relation == "open" for e in said.entries))
            and said.entries[-1].step < said.step
            and not step.is_otherwise
        )

    def _may_show(self, progress: _Progress) -> bool:
        """Whether something is to be opened first, other than to be filled."""
        opened = [
            g
            for g in progress.said.goals
            if g.relation == "open" and not self._repertoire.test(g).holds
        ]
        marks = [
            m
            for s in progress.steps[progress.done :]
            if (to := s.readings[0][1].to)
            for m in to.marks
        ]
        referents = Acts(self._scene, progress.said, self._settled).referents
        for mark in marks if opened else []:
            if mark.pronoun or any(
                ref.thing is opened[-1].place for ref in referents.candidates(mark)
            ):
                return False
        return bool(opened)

    def _check_words(self, progress: _Progress) -> None:
        """Those of the waiting steps, so that nothing is opened for an errand that must fail."""
        referents = Acts(self._scene, progress.said.fork(), self._settled).referents
        for step in progress.steps[progress.done :]:
            clause = step.readings[0][1]
            if clause.act in ("unable", "unknown") and not clause.negated:
                raise refusal(f"it has no skill to '{clause.verb}'")
            places = clause.to.marks if clause.to else ()
            for phrase in _phrases(clause) if clause.act != "remark" else ():
                if phrase.words and phrase.text not in self._settled and not phrase.whole:
                    named = referents.naming.named(phrase.words, phrase.text, False)
                    if (
                        not named.refs
                        and not named.is_general
                        and not referents.naming.is_taught(named.head)
                    ):
                        raise referents.missing(phrase)
                    if (
                        phrase in places
                        and phrase.article == "the"
                        and not named.is_plural
                        and not phrase.is_other
                        and named.head != "one"
                    ):
                        referents.one(phrase, "place")

    def _best(self, step: Step, said: Discourse) -> Discourse:
        """The likeliest reading that makes sense. If another as likely disagrees, it asks."""
        text, least = step.readings[0][1].text, step.readings[0][0]
        answer = self._settled.get(f"clause {text}")
        readings = answer.readings if isinstance(answer, Step) else step.readings
        least = readings[0][0]
        results: list[tuple[float, Clause, Discourse]] = []
        errors: list[tuple[float, Exception]] = []
        for cost, clause in readings:
            if cost > (
                results[0][0] + _AS_LIKELY
                if results
                else least + TOLERANCE + 0.5 * (not clause.act)
            ):
                break
            if isinstance(to := self._settled.get(clause.text), Link):
                clause = clause._replace(act="put", to=to, particle="")
            own = said.fork()
            try:
                enact(Acts(self._scene, own, self._settled), clause)
                results.append((cost, clause, own))
            except (Skill2RealError, HiddenError) as error:
                errors.append((cost, error))
        limit = results[0][0] - 0.35 if results else least + 0.7
        for cost, own_error in errors:
            is_telling = isinstance(own_error, Doubt) and own_error.kind in _RANKS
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

    def _heed(self, answer: str, question: Question, text: str) -> str:
        """Returns the instruction, which the answer may have replaced."""
        replies.require_go_on(answer, question)
        if not isinstance(question, Doubt):
            return (
                question.candidates[0] if question.candidates and replies.is_yes(answer) else answer
            )
        is_option = replies.bare(answer) in map(replies.bare, question.candidates)
        steps = [] if is_option else self._as_steps(answer)
        if (
            len(steps) == 1
            and question.clause
            and (len(self._as_steps(text)) > 1 or not text)
            and (steps[0].readings[0][1].to or question.kind != "where")
        ):
            self._settled[f"clause {question.clause}"] = steps[0]
        elif (
            steps
            and question.kind == "where"
            and (own := steps[0].readings[0][1]).to
            and (not own.thing or own.thing.pronoun)
        ):
            self._settled[question.words] = own.to
        elif steps:
            self._settled = {}
            return answer
        elif (value := replies.settlement(answer, question, self._reader, self._scene)) is not None:
            if isinstance(value, Clause):
                self._settled[f"clause {question.clause}"] = Step(((0.0, value),))
            else:
                self._settled[question.words] = value
        return text

    def _as_steps(self, text: str) -> list[Step]:
        """None unless it is an instruction with a verb."""
        try:
            steps = [step for own in self._reader.read(text).sentences for step in own[0]]
        except Skill2RealError:
            return []
        steps = [step for step in steps if step.readings[0][1].act != "remark"]
        return steps if any(step.readings[0][1].act not in ("", "find") for step in steps) else []


def _phrases(clause: Clause) -> Iterator[Phrase]:
    links = [link for link in (clause.to, clause.source) if link]
    fresh = [clause.thing, clause.load, *clause.but, *(m for link in links for m in link.marks)]
    while fresh:
        if phrase := fresh.pop(0):
            yield phrase
            fresh += [
                *phrase.members,
                phrase.whole,
                *(m for own in phrase.links for m in own.marks),
            ]


def _gloss(clause: Clause) -> str:
    to = (
        " ".join([clause.to.relation, *(mark.text for mark in clause.to.marks)])
        if clause.to
        else ""
    )
    return f"{clause.verb} ({clause.thing.text if clause.thing else 'it'}) {to}".strip()
