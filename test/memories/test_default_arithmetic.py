"""Which tiles complete an equation or make a number, and where they go."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from tabletop_props import part

from memories.default.brain.arithmetic import add_up, complete
from skill2real_ros.skill import FakeRobot, NotUnderstood, Purchase, Request, take_stock

NAMES = {"+": "tile plus", "-": "tile minus", "=": "tile equals", "?": ""}
PITCH = 0.06


def goals(method, row, loose, **request):
    """Left is toward -y. Each goal's print, and its position in the row, if a tile must move."""
    with FakeRobot() as fake:
        fake.add(
            "mat", (0.3, 0.0), (0.6, 0.6, 0.001), parts=[part("top", (0.3, 0), size=(0.2, 0.6, 0))]
        )
        for x, marks in ((0.3, row), (0.7, loose)):
            for n, mark in enumerate(marks):
                if mark != "_":
                    name = NAMES.get(mark, f"tile {mark}")
                    fake.add(name, (x, PITCH * (n - 3)), (0.045, 0.045, 0.016))
        fake.answer("slip", Purchase("empty", 0, 0, 0))
        take_stock()
        found = method(Request([], **request))
    moves = [g for g in found if (g.spot - g.thing.expected).with_z(0).norm() > 0.01]
    return [(g.thing.seen.name[5:], round(g.spot.y / PITCH + 3, 1)) for g in moves]


@pytest.mark.parametrize(
    ("row", "loose", "moves"),
    [
        ("3+4=", "178", [("7", 4)]),
        ("9-_=4", "459", [("5", 2)]),
        ("_+2=6", "48", [("4", 0)]),
        ("8_3=5", "+-", [("minus", 1)]),
        ("7+5=", "213", [("1", 4), ("2", 5)]),
        ("12-5=", "37", [("7", 5)]),
        ("3+4", "7=", [("equals", 3), ("7", 4)]),
        ("3+4=7", "7", []),
    ],
)
def test_an_equation_gets_what_it_lacks_where_it_lacks_it(row, loose, moves):
    assert goals(complete, row, loose) == moves


@pytest.mark.parametrize(
    ("row", "loose", "why"),
    [
        ("3+4=", "168", "no tiles that make '3 \\+ 4 ='"),
        ("3+4=8", "17", "no tiles that make"),
        ("3-4=", "1", "no tiles that make"),
        ("3?4=", "7", "cannot be read"),
        ("", "347", "too few tiles"),
    ],
)
def test_an_equation_that_cannot_be_made_true_is_refused(row, loose, why):
    with pytest.raises(NotUnderstood, match=why):
        goals(complete, row, loose)


@given(st.lists(st.integers(0, 9), min_size=2, max_size=6), st.integers(0, 18))
def test_two_tiles_are_chosen_exactly_when_two_add_up(digits, number):
    pairs = {a + b for n, a in enumerate(digits) for b in digits[:n]}
    try:
        moves = goals(add_up, "", "".join(map(str, digits)), number=number, count=2)
    except NotUnderstood:
        assert number not in pairs
    else:
        assert len(moves) == 2 and sum(int(mark) for mark, _ in moves) == number
