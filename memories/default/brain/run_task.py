def run_task(instruction: str) -> None:
    jobs = in_order(read_instruction(instruction))
    robot.observe()
    try:
        known = ground(jobs)
    except RuntimeError as error:
        doubtful = [thing for thing in robot.objects() if not thing.name and thing.score > 0.6]
        if not doubtful or not str(error).startswith("not_found"):
            raise
        # The arm may be hiding part of it.
        tool = robot.state().tool
        away = (tool.position - doubtful[0].box.center).with_z(0)
        try_move(tool.at(tool.position + away * (0.2 / away.norm()) + UP * 0.1))
        known = ground(jobs)
    for job in jobs:
        if job.thing:
            known[job.thing] = move_thing(
                job, seen_again(known[job.thing]), seen_again(known[job.place])
            )
        else:
            work_joint(job, seen_again(known[job.place]))


def in_order(jobs: list[Job]) -> list[Job]:
    """A stack is not carried: its base goes first, and it is built where it belongs."""
    ordered: list[Job] = []
    for job in jobs:
        if job.thing != "them":
            ordered.append(job)
        elif ordered and ordered[-1].thing and ordered[-1].action in ("on", "top"):
            ordered.insert(len(ordered) - 1, Job(job.action, ordered[-1].place, job.place))
        else:
            not_understood("cannot tell what 'them' stands for")
    return ordered
