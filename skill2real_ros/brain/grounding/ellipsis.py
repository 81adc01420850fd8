"""What a clause leaves to be understood from those before it."""

from skill2real_ros.brain.grounding.acts import IT, Acts
from skill2real_ros.brain.grounding.contrasts import require_no_rebuke, with_exception_placed
from skill2real_ros.brain.grounding.doubts import Doubt
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase

OPPOSITES = {"open": "shut", "shut": "open", "running": "stopped", "stopped": "running"}


def completed(acts: Acts, clause: Clause) -> Clause:
    """With what it leaves out, and with "until" as a set or a count."""
    last, taken = acts.said.last, acts.said.taken
    if len(taken) == 1 and clause.to and (not clause.thing or clause.thing.pronoun):
        first, things, _ = taken[0]
        phrase = first.thing or IT
        # "Take everything out and put it there" is about a set, to which more may be added.
        if not phrase.pronoun and (phrase.article == "all" or len(things) != 1):
            acts.said.unmention(things)
            acts.said.taken = []
            clause = clause._replace(thing=phrase, source=first.source, but=first.but + clause.but)
    listed = acts.said.raised[-1][0].thing if acts.said.raised and not acts.said.entries else None
    if listed and listed.is_sequence and (clause.thing or IT).pronoun == "them":
        clause = clause._replace(thing=listed)  # as in "A, then B, both into the tray"
    require_no_rebuke(acts, clause)
    clause = _with_its_side(with_exception_placed(acts, clause))
    clause = clause._replace(in_row=False) if clause.orders_the_steps and last else clause
    if clause.negated and clause.act in OPPOSITES and clause.verb in ("", "leave", "keep"):
        return clause._replace(act=OPPOSITES[clause.act], negated=False)
    if clause.verb == "add" and not clause.to and last and last.to:
        clause = clause._replace(to=last.to)
    if clause.verb in acts.scene.lexicon.said["refill"] and clause.thing and not clause.to:
        clause = _in_its_place(acts, clause)
    if not clause.act:
        states = acts.scene.lexicon.said["state"]
        if state := clause.state or (
            clause.particle in ("on", "off") and states.get(clause.particle)
        ):
            return clause._replace(act=state, state="", particle="")
        if clause.to and clause.thing:
            is_like = last and last.act in ("turned", "handed", "move", "sort")
            act = last.act if last and is_like and last.act != "sort" else "put"
            clause = clause._replace(
                act=act,
                negated=clause.negated or bool(last and last.negated and " or " in last.text),
            )
        elif clause.particle in ("up", "down") and clause.thing and not clause.negated:
            clause = clause._replace(act="take" if clause.particle == "up" else "put")
        elif clause.particle == "alone" or (clause.negated and clause.thing):
            clause = clause._replace(act="leave", negated=False)
        elif clause.thing and not clause.but and _is_apposition(acts, clause.thing):
            clause = clause._replace(act="again")
        elif (last and not last.negated and last.act != "leave") or (last and not clause.thing):
            if clause.is_a_noun and acts.said.entries and not acts.said.timing:
                message = f"Is '{clause.text}' one more, or a correction? What should I do?"
                raise Doubt("verb", clause.text, message)
            # With no "then", "in the tray and in the cup" are not two stops of one journey.
            is_twofold = all(own.to and own.to.marks for own in (clause, last))
            again = last.thing if is_twofold and not acts.said.timing else None
            if again and again.pronoun and not clause.thing and not clause.negated:
                raise Doubt("verb", clause.text, f"What is to go '{clause.text}'?")
            clause = last._replace(
                thing=clause.thing or again or IT,
                to=clause.to or last.to,
                but=clause.but,
                source=clause.source,
                text=clause.text,
            )
        else:
            clause = clause._replace(act="find")
    if (until := clause.until) and clause.thing:
        subject, thing = until.subject, clause.thing
        is_gone = until.negated and not until.state and not until.link
        is_emptied = until.state == "empty" and not until.negated
        if (is_gone and (subject.pronoun or _is_same_kind(acts, subject, thing))) or is_emptied:
            source = (
                Link("from", (subject,)) if is_emptied and not subject.pronoun else clause.source
            )
            return clause._replace(
                thing=thing._replace(article="all", number=0), source=source, until=None
            )
        if subject.number and subject.links and not until.negated and clause.to and clause.to.marks:
            place = acts.referents.one(clause.to.marks[0])
            if acts.referents.candidates(subject.links[-1].marks[0]) == [place] and _is_same_kind(
                acts, subject._replace(links=()), thing
            ):
                refs = acts.referents.candidates(thing, True)
                there = [r.thing for r in refs if r.thing and acts.scene.lies_in(r.thing, place)]
                acts.said.excepted += there
                if subject.number > len(there):
                    thing = thing._replace(article="a", number=subject.number - len(there))
                    return clause._replace(thing=thing, until=None)
    if until:
        raise Doubt(
            "verb",
            clause.text,
            f"I cannot tell when to stop from 'until {until.text}'. What should I do?",
        )
    return clause


def _with_its_side(clause: Clause) -> Clause:
    """ "Next to the plate, on its right" is to the right of the plate."""
    if not clause.to or clause.to.relation != "beside" or " its " not in clause.text:
        return clause
    mark = clause.to.marks[0] if clause.to.marks else IT
    if not mark.links or [own.pronoun for own in mark.links[-1].marks] != ["it"]:
        return clause
    return clause._replace(
        to=mark.links[-1]._replace(marks=(mark._replace(links=mark.links[:-1]),))
    )


def _in_its_place(acts: Acts, clause: Clause) -> Clause:
    """As in "unload the chuck and load a blank"."""
    emptied = [own.refs for own in acts.said.mentions if own.role == "emptied"]
    if not emptied or len(emptied[-1]) != 1 or not emptied[-1][0].thing:
        return clause
    acts.settled[key := f"the place for {clause.text}"] = list(emptied[-1])
    return clause._replace(to=Link("to", (Phrase(("one",), "the", text=key),)))


def _is_apposition(acts: Acts, phrase: Phrase) -> bool:
    """As in "the soup, the can", which is not one more thing."""
    moved = [own.refs for own in acts.said.mentions if own.role == "thing"][-1:]
    is_definite = phrase.article == "the" and not phrase.is_other and not phrase.members
    is_plain = not acts.said.timing and not phrase.links
    return (
        bool(moved)
        and is_definite
        and is_plain
        and set(moved[0]) <= set(acts.referents.candidates(phrase))
    )


def _is_same_kind(acts: Acts, one: Phrase, other: Phrase) -> bool:
    if one.words == ("one",):
        return True
    return set(acts.referents.candidates(one, True)) >= set(acts.referents.candidates(other, True))
