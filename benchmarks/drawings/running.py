"""Time, cost, stopping and endurance."""

from stored import Result

from drawings.markdown import RATE, captioned, marked, rate, share, table

PACES = {
    "six_on_the_twin": "Six loose parts, on the twin",
    "twelve_on_the_twin": "Twelve, on the twin",
    "heap_on_the_twin": "A heap of 20, on the twin",
    "six": "Six, in lockstep",
    "twelve": "Twelve, in lockstep",
    "forty": "Forty, in lockstep",
    "heap": "The heap, in lockstep",
}


@captioned
def pace(cycle_time: Result) -> str:
    def row(name: str, own: Result) -> tuple[object, ...]:
        phases = [
            f"{phase} {s:.1f}" for phase, s in own.get("seconds_a_pick", {}).items() if s >= 0.05
        ]
        ratio = f" ({own['cpu_ratio']} times six)" if "cpu_ratio" in own else ""
        speed = own.get("picks_an_hour", ""), ", ".join(phases), f"{own['cpu_seconds']:.0f}{ratio}"
        return marked(PACES[name], own), *rate(own), *speed

    rows = [row(name, cycle_time["rows"][name]) for name in PACES if name in cycle_time["rows"]]
    return table(("", *RATE, "picks an hour", "seconds a pick", "CPU seconds a task"), rows)


@captioned
def stopping(twin_stop: Result) -> str:
    keys = "stops", "median_ms", "p99_ms", "max_ms"
    return table(("stops", "median, ms", "99th percentile", "most"), [[twin_stop[k] for k in keys]])


@captioned
def faults(endurance: Result) -> str:
    def row(name: str, own: Result) -> tuple[object, ...]:
        errors = ", ".join(f"`{error}` {count}" for error, count in own["errors"].items())
        counts = share(own["passed"], own["faults"]), own["unnoticed"], own["missed"]
        return name, *counts, errors, f"{own['longest_seconds_to_rest']:.1f}"

    kinds: dict[str, Result] = endurance["kinds"]
    rows = [
        *(row(f"`{n}`", own) for n, own in kinds.items()),
        row("All", endurance | {"errors": {}}),
    ]
    head = "fault", "passed", "unnoticed", "missed", "errors", "longest seconds to rest"
    stacks = "; ".join(
        "`{}` {:,} ({:g}, {:g}, {:g})".format(
            own["scene"], own["faults"], *own["watchdog"].values()
        )
        for own in endurance["stacks"].values()
    )
    moments = ", ".join(f"{name} {count}" for name, count in endurance["while"].items())
    notes = [
        f"The robot was {moments}. Parts dropped: {endurance['dropped']}. False claims: "
        f"{endurance['false_claims']}. Trials repeated as starved: {endurance['starved']}. "
        f"Faults by scene, and the watchdog's seconds for sensors, cameras and nodes: {stacks}.",
        endurance.get("note", ""),
    ]
    return f"{table(head, rows)}\n\n{' '.join(filter(None, notes))}"


@captioned
def resources(endurance: Result) -> str:
    course = endurance["resources"]
    words = f"One stack ran for {course['minutes']:g} minutes: **{course['verdict']}**."
    if course["verdict"] not in ("level", "rising"):
        return words
    rows = [
        (name, *own["quarters"], "yes" if own["level"] else "**no**")
        for name, own in course["series"].items()
    ]
    return f"{words}\n\n{table(('median', 'first quarter', '2nd', '3rd', '4th', 'level'), rows)}"


@captioned
def on_ray(ray_training: Result) -> str:
    killed = ray_training["on_ray"]["killed_after_episodes"]
    labels = {"alone": "One process", "on_ray": f"Two nodes; one killed after {killed} episodes"}
    rows = [
        (label, own["episodes"], len(own["admitted"]), f"`{own['memory_sha256'][:8]}`")
        for name, label in labels.items()
        for own in [ray_training[name]]
    ]
    same = share(ray_training["same_episodes"], ray_training["alone"]["episodes"])
    head = "", "episodes", "changes admitted", "memory"
    return f"{table(head, rows)}\n\nEpisodes with the same calls and results in both: {same}."


@captioned
def episode_cost(cost: Result, ros_parity: Result) -> str:
    stages = ", ".join(f"{name} {own}" for name, own in cost["stock_steps_by_stage"].items())
    run, pairs = cost["run"], ros_parity["episodes"]
    extra = "extra_{}_seconds_per_simulated_second".format
    rows = [
        ("An episode, in stock steps", cost["episode_in_stock_steps"]),
        ("Of those", stages),
        (
            "CPU seconds of an episode, and of a stock step",
            f"{cost['episode_cpu_seconds']}, {cost['stock_step_cpu_seconds']}",
        ),
        ("Those episodes' successes; interval; false claims", "; ".join(map(str, rate(run)))),
        ("A worker's greatest memory with its helpers, GB", cost.get("peak_gigabytes")),
        ("Speed of two workers against one", cost.get("speed_of_two_workers")),
        ("CPU seconds that ROS adds to a simulated second", ros_parity.get(extra("cpu"))),
        ("Wall seconds that ROS adds to a simulated second", ros_parity[extra("wall")]),
        (
            "Episodes that end alike over ROS and in one process",
            share(ros_parity["same_verdict"], pairs),
        ),
        ("And in the same simulated time", share(ros_parity["same_duration"], pairs)),
    ]
    return table(("", "measured"), (row for row in rows if row[1] is not None))


@captioned
def tenfold(scale: Result) -> str:
    rows = []
    for name, label in {"libero": "LIBERO-90", "tabletop": "`tabletop`"}.items():
        small, large = (scale[name][side] for side in ("shipped", "tenfold"))
        rows.append(
            (
                label,
                "{} and {}".format(*scale[name]["objects"]),
                f"{small['successes']} and {large['successes']} of {small['episodes']}",
                f"{small['cpu_seconds']:.0f} and {large['cpu_seconds']:.0f}",
                f"{large['cpu_seconds'] / small['cpu_seconds']:.2f}",
            )
        )
    return table(("as shipped, and tenfold", "objects", "successes", "CPU seconds", "ratio"), rows)


@captioned
def two_planners(planners: Result) -> str:
    rows = [
        (
            name,
            *rate(own := planners[key]),
            own["mean_sim_seconds_of_successes"],
            own["mean_cpu_seconds_of_successes"],
            f"{own['greatest_peak_force']:.0f}",
        )
        for key, name in (("builtin", "Built in"), ("moveit", "MoveIt"))
    ]
    head = "planner", *RATE, "simulated seconds a success", "CPU seconds", "greatest force, N"
    counts = planners["moveit"]["parts"]
    fates = {
        "a direct path": "direct",
        "a detour": "detours",
        "straight lines in place of a path that tilts the load": "replaced, to keep a load level",
        "no path": "no path",
        "attempts": "attempts",
    }
    motions = counts["motions"]
    asked = motions, *(counts.get(key, 0) for key in fates), f"{counts['ms'] / motions / 1000:.2f}"
    columns = "motions asked of MoveIt", *fates.values(), "mean wall seconds"
    return f"{table(head, rows)}\n\n{table(columns, [asked])}"
