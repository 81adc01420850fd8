# Its constant is computed as the memory loads.
HALF_TURN = 2 * TURN + 0 * parameter()


def width_of(hold: "Hold") -> float:
    return hold.thing.box.width * abs(math.cos(HALF_TURN))


def filter(names: list[str]) -> list[str]:
    return [name for name in names if name]
