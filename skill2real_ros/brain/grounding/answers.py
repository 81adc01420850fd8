"""What a reply to a question settles."""

from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.grounding.describing import Describing
from skill2real_ros.brain.grounding.discourse import Discourse
from skill2real_ros.brain.grounding.doubts import Doubt, Ref, refusal
from skill2real_ros.brain.grounding.referents import Referents
from skill2real_ros.brain.grounding.scene import Scene
from skill2real_ros.brain.language.english import NUMBERS, ORDINALS, listed
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase, Step
from skill2real_ros.brain.language.reader import Reader
from skill2real_ros.core.errors import Skill2RealError
from skill2real_ros.core.names import plain

_YES = listed(
    """yes, y, yeah, yep, yup, sure, ok, okay, correct, exactly, that one, that s it, that s right,
    yes that one, go ahead, do it, yes i do, i do, indeed, fine, it is, yes it is"""
)
_NO = listed(
    """no, n, nope, nah, never mind, nevermind, cancel, stop, forget it, neither, none, quit, abort,
    leave it, don t, do not, nothing, neither of them, none of them, no never mind, it is not"""
)
_ANY = listed(
    "either, any, whichever, either one, any one, any of them, you choose, i don t mind,"
    " doesn t matter, it doesn t matter"
)
_ALL = listed("both, all, all of them, both of them")


def bare(answer: str) -> str:
    return " ".join(word for word in plain(answer).split() if word not in ("please", "thanks"))


def is_yes(answer: str) -> bool:
    return bare(answer) in _YES


def require_go_on(answer: str, question: Question) -> None:
    if bare(answer) in _NO and "no" not in question.candidates:
        raise refusal(f"the answer was '{answer.strip()}', so it does nothing")


def settlement(answer: str, doubt: Doubt, reader: Reader, scene: Scene) -> object | None:
    """Things, a phrase or a destination, a clause, or a truth. None if the answer gives none."""
    said = bare(answer)
    if doubt.kind == "whether":
        return True if said in _YES else False if said in _NO else None
    if (doubt.kind == "count" and said in _YES + _ALL) or (doubt.kind == "which" and said in _ALL):
        return list(doubt.options)
    if (index := _chosen(said, doubt, scene)) is not None:
        option = doubt.options[index]
        return [option] if isinstance(option, Ref) else option
    for fragment in reader.fragments(answer):
        if doubt.kind == "where":
            return fragment.to or Link("to", (fragment.thing or Phrase(),), is_motion=True)
        if doubt.kind in ("which", "what", "count"):
            if (own := among(fragment, doubt, scene)) or not fragment.thing:
                return own or None
            # "The left one" picks among the candidates, and is not a thing by itself.
            if not (doubt.options and fragment.thing.words[-1:] == ("one",)):
                return fragment.thing._replace(text=f"{fragment.thing.text} ")
    return None


def _chosen(said: str, doubt: Doubt, scene: Scene) -> int | None:
    labels = [plain(label).removeprefix("the ") for label in doubt.candidates]
    if not doubt.options:
        return None
    if said.removeprefix("the ") in labels:
        return labels.index(said.removeprefix("the "))
    if (said in _YES and len(labels) == 1) or (said in _ANY and doubt.kind == "which"):
        return 0
    words = [word for word in said.split() if word not in ("the", "number", "option")]
    word = words[0] if words and words[1:] in ([], ["one"]) else ""
    if any(label.endswith(f" {word}") for label in labels):
        return None  # as "3" is a tile's name
    number = (
        int(word)
        if word.isdecimal() and len(word) < 4
        else NUMBERS.get(word) or ORDINALS.get(word, 0)
    )
    return len(labels) - 1 if number < 0 else number - 1 if 0 < number <= len(labels) else None


def among(fragment: Clause, doubt: Doubt, scene: Scene) -> list[Ref]:
    options = [option for option in doubt.options if isinstance(option, Ref)]
    phrase = fragment.thing or Phrase(("one",), "the", links=tuple(filter(None, [fragment.to])))
    if not options or not phrase.words:
        return []
    if options[0].part and phrase.words[-1] == "one":
        phrase = phrase._replace(words=(*phrase.words[:-1], options[0].part.split()[-1]))
    referents = Referents(scene, Discourse(), {})
    describing = Describing(
        scene, referents.naming, Discourse(), referents.candidates, referents.one
    )
    try:
        named = describing.described(phrase, False, lambda ref: ref in options)
    except Skill2RealError:
        return []
    own = [ref for ref in named.refs if ref in options]
    return own if len(own) == (phrase.number or 1) or named.is_plural else []


def heeded(
    scene: Scene,
    settled: dict[str, object],
    reader: Reader,
    answer: str,
    question: Question,
    text: str,
) -> str:
    """Returns the instruction, which the answer may have replaced."""
    require_go_on(answer, question)
    if not isinstance(question, Doubt):
        return question.candidates[0] if question.candidates and is_yes(answer) else answer
    is_option = bare(answer) in map(bare, question.candidates)
    steps = [] if is_option else _as_steps(reader, answer)
    if (
        len(steps) == 1
        and question.clause
        and (len(_as_steps(reader, text)) > 1 or not text)
        and (steps[0].readings[0][1].to or question.kind != "where")
    ):
        settled[f"clause {question.clause}"] = steps[0]
    elif (
        steps
        and question.kind == "where"
        and (own := steps[0].readings[0][1]).to
        and (not own.thing or own.thing.pronoun)
    ):
        settled[question.words] = own.to
    elif steps:
        settled.clear()
        return answer
    elif (value := settlement(answer, question, reader, scene)) is not None:
        if isinstance(value, Clause):
            settled[f"clause {question.clause}"] = Step(((0.0, value),))
        else:
            settled[question.words] = value
    return text


def _as_steps(reader: Reader, text: str) -> list[Step]:
    """None unless it is an instruction with a verb."""
    try:
        steps = [step for own in reader.read(text).sentences for step in own[0]]
    except Skill2RealError:
        return []
    steps = [step for step in steps if step.readings[0][1].act != "remark"]
    return steps if any(step.readings[0][1].act not in ("", "find") for step in steps) else []
