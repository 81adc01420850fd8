"""Instructions for chains of goals, in varied words."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from skill2real_ros.suites.libero.practice.goals import Chain, Put, Step, Work
from skill2real_ros.suites.libero.practice.names import called, names_of, phrases
from skill2real_ros.suites.libero.practice.stock import Item

_WORKS = {
    "open": ["open {}", "open up {}"],
    "close": ["close {}", "shut {}"],
    "turnon": ["turn on {}", "switch on {}", "turn {} on"],
    "turnoff": ["turn off {}", "switch off {}", "turn {} off"],
}
_PUTS = ["put {} {}", "place {} {}", "move {} {}", "set {} {}"]
_FETCHES = ["pick up {} and put it {}", "take {} and place it {}", "grab {} and set it {}"]
_BESIDES = {
    "left": ["to the left of", "on the left side of", "left of"],
    "right": ["to the right of", "on the right side of", "right of"],
    "front": ["to the front of", "in front of"],
    "back": ["behind", "to the back of"],
}
_JOINS = [" and ", " and ", ", then ", " and then ", ". After that, "]
_FRAMES = ["{}", "{}", "{}", "{}.", "please {}", "{}, please", "could you {}?"]


class UnnamableError(Exception):
    """Nothing tells one of the things from its twins."""


@dataclass
class Speaker:
    chain: Chain
    random: Random
    plain: bool  # always the first way to say a thing

    def instruction(self) -> str:
        text, *rest = self.clauses()
        for clause in rest:
            text += self._any(_JOINS) + clause
        if not self.plain and self.random.random() < 0.1:
            text = text.replace("the ", "")
        return self._any(_FRAMES).format(text)

    def clauses(self) -> list[str]:
        groups: list[list[Step]] = []
        for step in self.chain.steps:
            if groups and _share_a_place(groups[-1][0], step) and self.random.random() < 0.8:
                groups[-1].append(step)
            else:
                groups.append([step])
        earlier = [None, *(group[-1] for group in groups)]
        return list(map(self._clause, groups, earlier))

    def _clause(self, steps: Sequence[Step], before: Step | None) -> str:
        step = steps[0]
        if isinstance(step, Work):
            is_known = isinstance(before, Put) and step.site and before.site == step.site
            is_known = is_known and before is not None and before.place == step.place
            subject = "it" if is_known and self.random.random() < 0.7 else self._part(step)
            return self._any(
                _WORKS[step.action][:1] if subject == "it" else _WORKS[step.action]
            ).format(subject)
        things = self._things([put.thing for put in steps if isinstance(put, Put)])
        patterns = _PUTS + (_FETCHES if len(steps) == 1 else [])
        return self._any(patterns).format(things, self._where(step, before))

    def _things(self, things: list[Item]) -> str:
        for name in names_of(things[0].category):
            everyone = called(name, self.chain.stock)
            if len(things) == len(everyone) > 1 and all(thing in everyone for thing in things):
                counts = (
                    ["both", "the two", "all the"] if len(things) == 2 else ["all the", "three"]
                )
                return f"{self._any(counts)} {name}{'es' if name.endswith(('sh', 'x')) else 's'}"
        *first, last = map(self._name, things)
        if not first:
            return last
        return f"{self._any(['', 'both ']) if len(first) == 1 else ''}{', '.join(first)} and {last}"

    def _where(self, put: Put, before: Step | None) -> str:
        if put.side:
            return f"{self._any(_BESIDES[put.side])} {self._name(put.place)}"
        if not put.site:
            return f"{self._any(['on', 'onto', 'on top of'])} {self._name(put.place)}"
        is_known = isinstance(before, Work) and before.place == put.place
        is_known = is_known and before is not None and before.site in (None, put.site)
        place = "it" if is_known and self.random.random() < 0.7 else self._part(put)
        if put.site.kind in ("surface", "slope"):
            is_roof = len(put.place.sites) > 1
            return f"{'on top of' if is_roof else self._any(['on', 'onto'])} {place}"
        if put.site.kind == "cavity" and put.place.joint == "none":  # a shelf
            is_lowest = put.site == min(put.place.sites, key=lambda site: site.center[2])
            shelf = f"the {self._any(names_of(put.place.category)[:2])}"
            return f"{'under' if is_lowest else self._any(['on', 'in'])} {shelf}"
        return f"{self._any(['in', 'in', 'into', 'inside'])} {place}"

    def _part(self, step: Step) -> str:
        whole = self._name(step.place)
        alike = [site for site in step.place.sites if step.site and site.kind == step.site.kind]
        if not step.site or len(alike) == 1:
            return whole
        noun = "drawer" if step.site.kind == "drawer" else "compartment"
        part = f"the {step.site.name.split('_')[0]} {noun}"
        return self._any([f"{part} of {whole}", f"{part} of {whole}", part])

    def _name(self, item: Item) -> str:
        if not (choices := phrases(item, self.chain.stock, self.chain.layout, self.plain)):
            raise UnnamableError
        return f"the {self.random.choice(choices)}"

    def _any(self, choices: Sequence[str]) -> str:
        return choices[0] if self.plain else self.random.choice(choices)


def _share_a_place(a: Step, b: Step) -> bool:
    both_put = isinstance(a, Put) and isinstance(b, Put)
    return both_put and a.site is not None and (a.place, a.site) == (b.place, b.site)
