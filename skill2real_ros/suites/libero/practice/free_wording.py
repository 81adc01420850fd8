"""Instructions for mixed scenes: wishes, numbered steps, and things told by what they lie on."""

import re
from collections.abc import Sequence

from skill2real_ros.suites.libero.practice.goals import Put, Step
from skill2real_ros.suites.libero.practice.names import called, names_of, phrases
from skill2real_ros.suites.libero.practice.stock import Item
from skill2real_ros.suites.libero.practice.wording import Speaker, UnnamableError

# Words that a person might also take for things of these other categories.
_LOOSE = {"bottle": ("ketchup", "dressing"), "dish": ("bowl",), "pot": ("pan",)}
_PUTS = ["bring {} over and put it {}", "get {} and leave it {}", "lift {} and set it down {}"]
_WISHES = ["I want {} {}", "I need {} {}", "{} should go {}", "make sure {} ends up {}"]
_BESIDES = {
    "left": "to the left of",
    "right": "to the right of",
    "front": "in front of",
    "back": "behind",
}
_FRAMES = ["{}", "{}", "{}.", "{}. Thanks!", "Hi robot, {}.", "OK, {}"]


class FreeSpeaker(Speaker):
    def instruction(self) -> str:
        clauses, style = self.clauses(), self.random.random()
        if style < 0.15 and clauses[1:]:
            return " ".join(f"{n}. {_sentence(own)}" for n, own in enumerate(clauses, 1))
        if style < 0.35:
            return " ".join(map(_sentence, clauses))
        if style < 0.5 and clauses[1:]:
            middle = "".join(f", then {own}" for own in clauses[1:-1])
            return f"First {clauses[0]}{middle}, and finally {clauses[-1]}."
        text = clauses[0] + "".join(
            self._any([", then ", " and ", ". Next, "]) + c for c in clauses[1:]
        )
        return self._any(_FRAMES).format(text)

    def _clause(self, steps: Sequence[Step], before: Step | None) -> str:
        put, style = steps[0], self.random.random()
        if steps[1:] or not isinstance(put, Put) or style > 0.35:
            return super()._clause(steps, before)
        # With a thing named in between, "it" would not be the place of the step before.
        where = self._where(put, None)
        if style < 0.15:
            return self._any(_PUTS).format(self._name(put.thing), where)
        return self._any(_WISHES).format(self._name(put.thing), re.sub(r"^(in|on)to", r"\1", where))

    def _where(self, put: Put, before: Step | None) -> str:
        """Never "on the left side of the tray", which could also mean within it."""
        if put.side:
            return f"{_BESIDES[put.side]} {self._name(put.place)}"
        return super()._where(put, before)

    def _things(self, things: list[Item]) -> str:
        if len(things) > 3:  # the plain speaker counts no further
            return f"{', '.join(map(self._name, things[:-1]))} and {self._name(things[-1])}"
        return super()._things(things)

    def _name(self, item: Item) -> str:
        stock = self.chain.stock
        others = " ".join(other.category for other in stock.items if other != item)
        unclear = {word for word, kinds in _LOOSE.items() if any(k in others for k in kinds)}
        choices = [
            phrase
            for phrase in phrases(item, stock, self.chain.layout, self.plain)
            if phrase not in unclear
        ]
        if not (choices := choices + self._by_support(item)):
            raise UnnamableError
        return f"the {self.random.choice(choices)}"

    def _by_support(self, item: Item) -> list[str]:
        """No two things start on or in the same one."""
        stock, name = self.chain.stock, names_of(item.category)[0]
        for relation, _, target in (words for words in stock.stacked if words[1] == item.name):
            support = next(other for other in stock.items if target.startswith(other.name))
            landmark = names_of(support.category)[0]
            if len(called(landmark, stock)) == 1:
                is_within = relation == "in" or "bowl" in landmark
                on = "on top of" if len(support.sites) > 1 else "on"
                return [f"{name} that is {'in' if is_within else on} the {landmark}"] * 2
        return []


def _sentence(clause: str) -> str:
    return f"{clause[0].upper()}{clause[1:]}."
