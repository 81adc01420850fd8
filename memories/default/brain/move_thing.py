import math


def move_thing(job: Job, thing: Detection, place: Detection) -> Detection:
    """Returns the thing where it now is, as far as that can be seen."""
    if thing.region == place.region:
        fail(f"the {thing.name} cannot go {job.action} itself")
    twins = [t.box.center for t in robot.objects(thing.name) if t.region != thing.region]
    trouble = ""
    for attempt in range(ATTEMPTS):
        target = destination(job, thing, place)
        try:
            deliver(thing, target, place, attempt)
            trouble = ""
        except RuntimeError as error:
            trouble = str(error)
            set_aside(thing)
        robot.home()
        seen = [t for t in robot.objects(thing.name) if all(apart(t, c) > 0.03 for c in twins)]
        # Of a long thing under a roof, only what sticks out can be seen.
        slack = max(0.0, thing.box.length - target.box.width) if target.facing.z < 0.5 else 0.0
        astray = [t for t in seen if not lies_within(middle_of(t), target.box, slack)]
        if not astray and (not trouble or (seen and target.facing.z > 0.5)):
            return seen[0] if seen else Detection(thing.name, thing.score, thing.region, target.box)
        if not seen:
            break
        thing, place = (astray or seen)[0], seen_again(place)
    fail(trouble.partition(": ")[2] or f"the {thing.name} is not where it should be")


def destination(job: Job, thing: Detection, place: Detection) -> Part:
    usual = {"in": ["inside"], "under": ["underneath"], "top": ["top"], "on": ["top"]}
    if job.action not in usual:
        spot = spot_beside(thing, job.action, place)
        return plain_place("top", Box(spot, 0.08, 0.08, 0.0, spot.z, spot.z))
    on_a_shelf = job.action == "on" and job.place.endswith("shelf")
    part = part_for(job.place, place, ["inside"] if on_a_shelf else usual[job.action])
    if part:
        return part
    if job.action == "in":
        return plain_place("inside", robot.opening(place.region))
    if job.action == "under":
        fail(f"there is no room under the {place.name}")
    top = place.box.top
    return plain_place("top", Box(middle_of(place).with_z(top), 0.05, 0.05, 0.0, top, top))


def plain_place(name: str, box: Box) -> Part:
    return Part(name, box, UP, "none", Vec3(0, 0, 0), box.center, 0.0, 0.0)


def deliver(thing: Detection, target: Part, place: Detection, attempt: int) -> None:
    box, height = target.box, thing.box.top - thing.box.bottom
    if target.facing.z < 0.5:
        slide_in(thing, target, attempt)
    elif target.facing.z < 0.95:  # a slope
        across = target.facing.cross(UP)
        uphill = across.cross(target.facing) * (1 / across.norm())
        middle = box.center + target.facing * (thing.box.width / 2 + 0.012) + uphill * 0.02
        lay_down(thing, middle, [uphill], attempt)
    elif target.name == "top":
        put_on(thing, box.center, attempt)
    elif target.joint == "slide" and height > box.top - box.bottom + 0.02:
        along = Vec3(math.cos(box.yaw), math.sin(box.yaw), 0)
        middle = box.center.with_z(box.top) + target.axis * 0.025
        lay_down(thing, middle, [along, along * -1], attempt)
    else:
        rim = place.box.top if target.joint == "none" else box.top
        put_in(thing, box, rim, target.axis, attempt)


def set_aside(thing: Detection) -> None:
    """Puts back whatever is still in the hand."""
    state = robot.state()
    if state.jaw_width < state.max_jaw_width - 0.01 and robot.grip(0.0).outcome == "contact":
        height = state.tool.position.z - thing.box.bottom
        for distance in (height, height / 2):
            try:
                robot.move_until(UP * -1, distance, force=4.0, speed=0.08)
                break
            except RuntimeError:
                continue
    let_go(robot.state().tool.raised(0.04))


def apart(thing: Detection, point: Vec3) -> float:
    return (thing.box.center - point).with_z(0).norm()


def lies_within(point: Vec3, box: Box, slack: float) -> bool:
    offset = Quaternion(0, 0, 0, 1).turned(UP, -box.yaw).rotate(point - box.center)
    return abs(offset.x) < box.length / 2 + slack and abs(offset.y) < box.width / 2 + slack
