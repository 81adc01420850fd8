def work_joint(job: Job, fixture: Detection) -> None:
    opening = job.action == "open"
    for attempt in range(JOINT_ATTEMPTS + 1):
        handle = part_for(job.place, fixture, ["handle", "door handle", "knob"])
        if handle is None or handle.joint == "none":
            not_understood(f"'{job.place}' has nothing that opens or turns")
        share = handle.position / handle.travel
        enough = 0.9 if handle.joint == "slide" else 0.3 if handle.name == "knob" else 0.65
        # The last millimetre of closing cannot be seen, so that is always done once, by feel.
        if share > enough if opening else attempt > 0 and share < 0.015:
            return
        if attempt < JOINT_ATTEMPTS:
            move_joint(handle, part_called(fixture, ["door"]), opening)
            robot.home()
            fixture = seen_again(fixture)
    fail(f"the {job.place} did not {job.action} far enough")


def move_joint(handle: Part, door: Part | None, opening: bool) -> None:
    if handle.name == "knob":
        turn_knob(handle, 0.45 * handle.travel if opening else -0.08)
    elif door and opening and door.position < 0.4:
        crack_open(handle)
    elif door:
        swing(door, 0.72 * door.travel if opening else 0.0)
    elif not opening:
        push(handle)
    elif handle.box.bottom - robot.observe().surface < 0.09:
        drag(handle, handle.travel)
    else:
        pull(handle, handle.travel)
