"""When the search tunes, goes on and stops, with rehearsals that only follow a rule."""

from dataclasses import replace

import pytest

from skill2real_ros.api import Vec3
from skill2real_ros.learning.invention import fitting
from skill2real_ros.learning.invention.program import STILL, Move, Touch
from skill2real_ros.learning.invention.rehearsal import FAILED, Ending, Score, Tally

DOWN, ACROSS, SUCCESS = Vec3(0.0, 0.0, -1.0), Vec3(0.0, 1.0, 0.0), Score(1.0, True)
PUSH = Touch("hatch", "link 1", STILL, DOWN, ACROSS, 0.0, [Move(Vec3(0.0, 0.1, 0.0), STILL)])
GRIP = replace(PUSH, opening=0.05)


class Placement:
    def __init__(self, number, works, tally):
        self.number, self.works, self.tally, self.played = number, works, tally, {}

    def ending(self, program):
        """The rule gives None for a fault."""
        if repr(program) not in self.played:
            self.tally.trials += 1
            works = self.works(self.number, *program)
            self.played[repr(program)] = Ending(SUCCESS if works else FAILED, {}, works is None)
        return self.played[repr(program)]


@pytest.fixture
def search(monkeypatch):
    def run(works, found=(), seeds=(), is_late=lambda: False):
        """Exploring gives what is `found`, ten trials apart, and then nothing for ever."""

        def explore(every, *_):
            for touch in [*found, *[None] * 999]:
                tally.trials += 10
                yield ([touch], every[0].ending([touch]).score) if touch else ([], FAILED)

        monkeypatch.setattr(fitting, "explore", explore)
        tally = Tally()
        placements = [Placement(number, works, tally) for number in range(7)]
        return fitting.find_program(placements, [], seeds, 1500, is_late), tally.trials

    return run


def test_one_that_fails_in_only_one_placement_soon_ends_the_search(search):
    program, trials = search(lambda number, _: number != 3, [PUSH])
    assert program == [PUSH] and trials < 130


def test_a_better_one_is_still_taken_if_it_comes_soon(search):
    program, _ = search(lambda number, touch: number != 3 or touch == GRIP, [PUSH, None, GRIP])
    assert program == [GRIP]


def test_a_failure_is_better_than_a_fault_and_is_sought_for_longer(search):
    def works(number, touch):
        return number != 3 or (False if touch == GRIP else None)

    assert search(works, [PUSH, *[None] * 20, GRIP])[0] == [GRIP]


def test_when_it_is_late_one_that_mostly_works_will_do_and_no_other(search):
    def works(number, touch):
        return number < (4 if touch.opening else 3)

    program, trials = search(works, [PUSH, GRIP], is_late=lambda: True)
    assert program == [GRIP] and trials < 40
    assert search(works, [PUSH], is_late=lambda: True)[0] is None


@pytest.mark.parametrize("awkward", [0, 3])
def test_a_seed_that_nearly_works_is_tuned_before_anything_is_explored(search, awkward):
    def works(number, touch):
        return number != awkward or touch.opening or touch.at.y < -0.002

    [touch], trials = search(works, [GRIP], [[PUSH]])
    assert touch.opening == 0 and touch.at.y < -0.002 and trials < 25
