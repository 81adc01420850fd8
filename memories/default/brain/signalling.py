from skill2real_ros.skill import (
    Check,
    Finding,
    Goal,
    InvalidArgument,
    Knowledge,
    Operator,
    SignalTimeout,
    Word,
    parameter,
    robot,
)

PULSE: float = parameter("PULSE")
REACTION: float = parameter("REACTION")
LONGEST_WAIT = 600.0  # seconds, of one call

WORDS = {
    "signal": "signal, input, output, line, bit, flag, digital input, digital output",
    "on": "on, high, true, 1, set, active, asserted, up",
    "off": "off, low, false, 0, clear, cleared, reset, inactive, down, drops, falls, clears",
    "set": "set, switch, turn, drive, put, make, write",
    "raise": """set, raise, assert, activate, enable, energise, energize, switch on, turn on,
        light""",
    "lower": """reset, clear, unset, lower, drop, release, deassert, deactivate, disable,
        de energise, de energize, switch off, turn off""",
    "pulse": "pulse, trigger, strobe, send, fire",
    "wait": "wait, hold, pause, stand by, hold on, hang on",
}
PHRASES = {
    "set on": "switched on",
    "set off": "switched off",
    "pulsed": "pulsed",
    "awaited on": "seen to be on",
    "awaited off": "seen to be off",
    "settled on": "seen to be on",
    "settled off": "seen to be off",
    "answered on": "seen to go off and come on",
    "answered off": "seen to come on and go off",
}


def signalling() -> Knowledge:
    """These are events, which only their operator can vouch for."""
    check = Check(
        list(PHRASES),
        lambda goal: Finding(None, "it was not begun"),
        lambda goal: "{part} " + PHRASES[goal.relation],
    )
    return Knowledge(
        words=[Word("control", meaning, forms) for meaning, forms in WORDS.items()],
        checks=[check],
        operators=[Operator("signal", list(PHRASES), work_signal, requires="", attempts=1)],
    )


def work_signal(goal: Goal, attempt: int) -> Finding:
    name, way, value = goal.part, goal.relation.split()[0], not goal.relation.endswith("off")
    if way == "pulsed":
        robot.pulse_signal(name, goal.amount or PULSE)
        return Finding(True, "it was switched")
    if way == "set":
        robot.set_signal(name, value)
        return Finding(True, "it was switched")
    # Just after a setting, the signal may still have the value that it had before.
    is_stale = way != "awaited" and not comes_to(name, not value, REACTION)
    if is_stale and way == "answered":
        return Finding(None, "it never changed, so the machine may not have started")
    seconds = goal.amount or LONGEST_WAIT
    if not comes_to(name, value, seconds):
        return Finding(False, f"it is still {'off' if value else 'on'} after {seconds:g} s")
    return Finding(True, "it was so all along" if is_stale else "the signal says so")


def comes_to(name: str, value: bool, seconds: float) -> bool:
    while seconds > 0:
        try:
            robot.wait_signal(name, value, min(seconds, LONGEST_WAIT))
            return True
        except SignalTimeout:
            seconds -= LONGEST_WAIT
    return False


def hold_still(seconds: float) -> bool:
    """By awaiting a change of any signal. False if none can be read."""
    name, end = robot.signals()[0], robot.state().time + seconds
    try:
        while comes_to(name, not robot.read_signal(name), end - robot.state().time):
            continue
    except InvalidArgument:
        return False
    return True
