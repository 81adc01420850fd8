ANY_TURN = [0.0, 0.8, -0.8, 1.57, -1.57, 2.36, -2.36, 3.14]


def put_on(thing: Detection, spot: Vec3, attempt: int = 0) -> None:
    load = pick(thing, spot, attempt)
    put_down(load, spot, [[Turn(UP, angle)] for angle in ANY_TURN], 0.045, Vec3(0, 0, 0))
