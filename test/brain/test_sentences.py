"""Clauses about signals, machines and repetition, as orders."""

from types import SimpleNamespace

import pytest

from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.orders.sentences import Sentences
from skill2real_ros.config.machines import MachineSetup
from skill2real_ros.core.verdicts import GoalReport
from skill2real_ros.robot.machines import described

WORDS = {
    "signal": "signal, output",
    "on": "on, high",
    "off": "off, low",
    "set": "set, turn",
    "raise": "set, turn on",
    "lower": "reset, turn off",
    "finished": "done, finish, finished",
    "blank": "part, one",
    "fresh": "new",
    "made": "finished",
    "take": "taking",
    "rightly": "the right way up",
    "shut": "shut, close",
} | {w: w for w in "pulse wait machine door cycle open start run tend load unload put".split()}
MILL = MachineSetup(
    start="start",
    busy="busy",
    chuck="vice",
    outfeed="bin",
    door={"open": "doorOpen", "handle": [0.5, 0, 0.1], "slide": [0.1, 0, 0]},
    body={"low": [0, 0, 0], "high": [1, 1, 1]},
)
OPENING = "idle | door open"


def read(text, machines=True):
    robot = SimpleNamespace(
        signals=lambda: ["busy", "doorOpen", "start", "work_light"],
        names=lambda: ["hub", "tray", "left tray", "bin", "vice"],
    )
    world = SimpleNamespace(robot=robot, machines=[described("mill", MILL)] * machines)
    controls = {meaning: forms.split(", ") for meaning, forms in WORDS.items()}
    return " | ".join(map(told, Sentences(controls, world).read_all([GoalReport(text)])))


def told(order):
    if not (order.relation or order.place):
        return f'"{order.text}"'
    way = f"{order.source}>{order.place}" if order.relation in ("", "tended") else ""
    words = [order.relation, order.part, order.thing, way.removeprefix(">" * (way == ">"))]
    words += [f"x{order.count}" * (order.count != 1), f"{order.amount:g}" * bool(order.amount)]
    return " ".join(filter(None, words))


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("set start, then wait until busy is off", "set on start | answered off busy"),
        ("Please turn the work light off.", "set off work_light"),
        ("turn on WORK_LIGHT and start", "set on work_light | set on start"),
        ("set work light off and start", "set off work_light | set off start"),
        ("pulse start for 0.5 s; wait for busy", "pulsed start 0.5 | settled on busy"),
        ("wait up to two minutes for door open to go high", "awaited on doorOpen 120"),
        ("wait while busy, at most 30 seconds", "awaited off busy 30"),
        ("wait until the machine is no longer busy", "awaited off busy"),
        ("1. set start\n2. reset it", "set on start | set off start"),
        (
            "when busy goes low, put the hub in the bin",
            'awaited off busy | "put the hub in the bin"',
        ),
        ("set start once doorOpen is off", "awaited off doorOpen | set on start"),
        (
            "take a hub and put it in the bin, then set start",
            '"take a hub and put it in the bin" | set on start',
        ),
        ("set start and reset it, three times", "repeat x3 2 | set on start | set off start"),
        ("repeat twelve times: put a hub in the bin", 'repeat x12 1 | "put a hub in the bin"'),
        ("open the box and tap the hub twice", '"open the box" | repeat x2 1 | "tap the hub"'),
        ("take a hub and drop it 3 times", 'repeat x3 1 | "take a hub and drop it"'),
        ("bin a hub. Keep going until I say stop", 'repeat x-1 1 | "bin a hub"'),
    ],
)
def test_signals_and_repetition_need_no_machine(text, orders):
    assert read(text, machines=False) == orders


@pytest.mark.parametrize(
    ("text", "orders"),
    [
        ("tend the mill", "tended"),
        ("tend the machine for a hundred cycles", "tended x100"),
        ("tend the mill until the left tray is empty", "tended left tray> x-1"),
        (
            "tend the mill with 5 hubs from the tray, and put the finished parts in the bin",
            "tended hub tray>bin x5",
        ),
        ("shut the mill and run it once", "door shut | cycled"),
        ("start the mill and wait for it to finish", "idle | door shut | started | idle"),
        ("unload the mill into the tray", f"{OPENING} | vice>tray x-1"),
        ("load a new hub into the mill the right way up", f"{OPENING} | hub table>vice"),
        ("put the hub in the mill", f'{OPENING} | "put the hub in the vice"'),
    ],
)
def test_a_machine_is_worked_as_its_cell_says(text, orders):
    assert read(text) == orders


@pytest.mark.parametrize(
    "text",
    [
        "don't start the mill",
        "never set start",
        "load the hub into the tray",
        "put the hub in the tray, and then the other one in the bin.",
        "tend the mill with the lid off",
        "set start to seven",
    ],
)
def test_a_clause_that_is_not_read_whole_stays_words(text):
    assert read(text) == f'"{text}"'


@pytest.mark.parametrize(
    "text", ["if there is a hub, set start", "before you bin the hub, start the mill"]
)
def test_it_asks_where_other_words_may_govern_a_signal(text):
    with pytest.raises(Question):
        read(text)
