def ground(jobs: list[Job]) -> dict[str, Detection]:
    """What each phrase refers to, before anything has moved. A part stands for its whole."""
    known: dict[str, Detection] = {}
    for job in jobs:
        for phrase in (job.thing, job.place):
            if phrase and phrase != "them" and phrase not in known:
                known[phrase] = whole_of(phrase)
    return known


def whole_of(phrase: str) -> Detection:
    if phrase.split()[-1] in ("drawer", "door", "compartment"):
        for thing in robot.objects():
            if part_called(thing, [phrase]):
                return thing
    return find(phrase.rpartition(" of ")[2])


def part_called(thing: Detection, names: list[str]) -> Part | None:
    parts = robot.parts(thing.region)
    for name in names:
        for part in parts:
            if part.name == name:
                return part
    return None


def part_for(phrase: str, whole: Detection, usual: list[str]) -> Part | None:
    """The part in "top drawer of cabinet", or else one of the `usual` parts of the whole."""
    named = phrase.rpartition(" of ")[0] or (phrase if part_called(whole, [phrase]) else "")
    part = part_called(whole, [f"{named} {name}" for name in usual] + [named] if named else usual)
    if named and not part:
        not_understood(f"the {whole.name} has no part called '{named}'")
    return part


def seen_again(thing: Detection) -> Detection:
    robot.locate(thing.name)  # raises, with the cause, if there is none
    return min(
        robot.objects(thing.name), key=lambda now: (now.box.center - thing.box.center).norm()
    )
