"""From an instruction to an agenda: each clause in the reading that the scene bears out."""

from collections.abc import Sequence

from skill2real_ros.brain.agenda import Agenda, Question
from skill2real_ros.brain.grounding import answers as replies
from skill2real_ros.brain.grounding.acts import Acts, HiddenError
from skill2real_ros.brain.grounding.choosing import RANKS, in_context
from skill2real_ros.brain.grounding.conditions import holds
from skill2real_ros.brain.grounding.discourse import Discourse, Entry
from skill2real_ros.brain.grounding.doubts import Doubt, refusal
from skill2real_ros.brain.grounding.heaps import Heaps
from skill2real_ros.brain.grounding.moving import finish
from skill2real_ros.brain.grounding.ordering import ordered, precedence, reconciled
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.grounding.sets import newcomers, strangers
from skill2real_ros.brain.grounding.waiting import Progress, check_words, may_show
from skill2real_ros.brain.language.lexicon import Lexicon
from skill2real_ros.brain.language.meaning import Sentence, Step
from skill2real_ros.brain.language.reader import Reader
from skill2real_ros.brain.repertoire import Repertoire
from skill2real_ros.brain.terms import Thing
from skill2real_ros.brain.world import World
from skill2real_ros.core.errors import ErrorCode, Skill2RealError

_SLOW = 0.5  # of the usual speed


class Grounder:
    def __init__(
        self, instruction: str, answers: Sequence[str], world: World, repertoire: Repertoire
    ) -> None:
        self._instruction, self._answers = instruction, list(answers)
        self._world, self._repertoire = world, repertoire
        self._settled: dict[str, object] = {}
        self._progress = Progress()
        self._entries: list[Entry] = []
        self._judged: set[Thing] = set()
        self._heaps = Heaps()
        self._may_look = False
        self._left_out: list[Thing] = []  # of sets and of free choices, from the outset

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
                text = replies.heeded(
                    self._scene, self._settled, self._reader, self._unused.pop(0), question, text
                )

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
                    replies.heeded(
                        self._scene, self._settled, self._reader, self._unused.pop(0), doubt, ""
                    )
            self._fill(agenda)
        elif progress.said.rules:
            acts = Acts(self._scene, progress.said, self._settled)
            if fresh := list(newcomers(acts, self._judged)):
                progress.said.entries += fresh
                self._fill(agenda)
            for entry, earlier in list(self._heaps.follow_up(acts)):
                self._entries.append(entry)
                agenda.order |= {(earlier, entry.goal)} if earlier else set()
                self._fill(agenda)
            agenda.strangers = strangers(acts)

    def _agenda(self, text: str) -> Agenda:
        reading = self._reader.read(text)
        progress = Progress(Discourse(notes=reading.notes, excepted=list(self._left_out)))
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
        self._entries += self._heaps.take_over(Acts(scene, said, self._settled))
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
        # One that is hidden just now has had no chance to join a set.
        self._judged |= {thing for thing in scene.things if thing.seen.name}

    def _sentence(self, progress: Progress, sentence: Sentence, ahead: list[Step]) -> Progress:
        errors = []
        for steps in sentence:
            try:
                return self._advanced(progress, [*progress.steps, *steps], False, ahead)
            except Skill2RealError as error:
                if isinstance(error, Doubt) and error.kind in RANKS:
                    raise
                errors.append(error)
        raise errors[0]

    def _advanced(
        self, before: Progress, steps: list[Step], is_resumed: bool, ahead: Sequence[Step] = ()
    ) -> Progress:
        progress = Progress(before.said.fork(), steps, before.done, before.was_met)
        if before.done < len(before.steps) and not is_resumed:
            check_words(self._scene, self._settled, progress)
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
                    progress.said = in_context(self._scene, self._settled, coming, said)
            except HiddenError as hidden:
                if not may_wait:
                    why = f"it could not look inside for '{step.readings[0][1].text}'"
                    raise Skill2RealError(ErrorCode.NOT_FOUND, why) from None
                said.entries += [Entry(hidden.opening, number)] if hidden.opening else []
                break
            except Doubt as doubt:
                doubt.clause = step.readings[0][1].text
                if not (
                    may_wait
                    and doubt.code == ErrorCode.NOT_FOUND
                    and may_show(self._scene, self._settled, progress)
                ):
                    raise
                break
            progress.done = number + 1
        check_words(self._scene, self._settled, progress)
        return progress

    def _finished(self, progress: Progress) -> Progress:
        if progress.done == len(progress.steps):
            finish(Acts(self._scene, progress.said, self._settled))
        return progress

    def _applies(self, step: Step, progress: Progress) -> bool:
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
