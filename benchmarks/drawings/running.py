"""Time, cost, stopping and endurance."""

from stored import Result

from drawings.markdown import RATE, captioned, rate, share, table


@captioned
def scaling(tabletop_scaling: Result) -> str:
    rows = [
        (
            name.capitalize(),
            *rate(own := tabletop_scaling[name]),
            *(own[f"mean_{kind}_seconds_of_successes"] for kind in ("sim", "cpu")),
        )
        for name in ("six", "twelve")
    ]
    return table(("parts to sort", *RATE, "simulated seconds", "CPU seconds"), rows)


@captioned
def stopping(twin_stop: Result) -> str:
    keys = "stops", "median_ms", "p99_ms", "max_ms"
    return table(("stops", "median, ms", "99th percentile", "most"), [[twin_stop[k] for k in keys]])


@captioned
def faults(twin_faults: Result) -> str:
    rows = [
        (
            f"`{name}`",
            share(own["at_rest"], sum(own["errors"].values())),
            ", ".join(f"`{error}` {count}" for error, count in own["errors"].items()),
            f"{own['longest_seconds_to_rest']:.1f}",
        )
        for name, own in twin_faults["kinds"].items()
    ]
    return table(("fault", "came to rest", "errors", "longest seconds to rest"), rows)


@captioned
def episode_cost(cost: Result, ros_parity: Result, endurance: Result) -> str:
    stages = ", ".join(f"{name} {own}" for name, own in cost["stock_steps_by_stage"].items())
    rows = [
        (f"Stock steps an episode, over {cost['run']['episodes']}", cost["episode_in_stock_steps"]),
        ("Of those", stages),
        ("Speed of two workers against one", cost["speed_of_two_workers"]),
        (
            "Wall seconds that ROS adds to a simulated one",
            ros_parity["extra_wall_seconds_per_simulated_second"],
        ),
        ("A worker's greatest memory, GB", endurance["peak_gigabytes"]),
    ]
    return table(("", "measured"), rows)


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
