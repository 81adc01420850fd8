"""How often tasks succeed."""

from collections import Counter

from stored import Result

from drawings.markdown import (
    RATE,
    binomial,
    block,
    build,
    captioned,
    causes,
    marked,
    parts,
    rate,
    share,
    table,
    total,
)

JOBS = {
    "pick_and_place": "Pick and place",
    "sort": "Sort six parts",
    "tiles": "Lay tiles in order",
    "fetch": "Fetch from a drawer",
    "equation": "Complete an equation",
    "make": "Make an equation",
}
CONDITIONS = {
    "plain": "Plain",
    "shipped": "[The shipped ranges](../config/randomization.yaml)",
    "camera_8_mm": "Those, with cameras 8 mm off in place of 3",
    "other_looks": "Those, with surfaces 70-100% patterned and light 15-30% coloured",
    "wrist_alone": "Plain, with the wrist camera alone",
}


def words(name: str) -> str:
    return name.replace("_", " ").capitalize()


@captioned
def libero(pro_long: Result, libero_90: Result, practice: Result) -> str:
    rows = [
        (marked("**LIBERO-Pro Long**: unseen tasks", pro_long), pro_long),
        *((f"Of those, `{s}`", pro_long[s]) for s in ("libero_10_swap", "libero_10_task")),
        (marked("LIBERO-90: seen tasks and objects", libero_90), libero_90),
        (marked("Practice tasks: new goals, seen scenes", practice), practice),
    ]
    return table(
        ("", *RATE, "successes within 30 s", "commonest causes"),
        (
            (
                label,
                *rate(own),
                own["successes_within_30_s"],
                causes(own) if "causes" in own else "",
            )
            for label, own in rows
        ),
    )


@block
def pro_long_count(pro_long_runs: Result) -> str:
    runs = pro_long_runs["runs"]
    rows = [
        (
            ", ".join(filter(None, (build(own["host"]), own.get("note")))),
            f"`{own['memory_sha256'][:8]}`",
            *(rate(own)[::2] if "episodes" in own else ("not finished", "")),
        )
        for own in runs
    ]
    head = ("run on", "memory", "successes", "false claims")
    return f"**Pro Long has been run {len(runs)} times in all:**\n\n{table(head, rows)}"


@captioned
def families(libero_90: Result) -> str:
    own = libero_90["families"]
    perfect = {name: row for name, row in own.items() if row["successes"] == row["episodes"]}
    rows = [(words(name), *rate(row)) for name, row in own.items() if name not in perfect]
    if perfect:
        rows.append((words(", ".join(perfect)), *rate(total(perfect.values()))))
    return table(("family", *RATE), rows)


@captioned
def robosuite(robosuite_seven: Result) -> str:
    failing = [
        f"{own['scene'].partition(':')[2]}: {share(own['successes'], own['episodes'])}"
        for own in robosuite_seven["tasks"]
        if own["successes"] < own["episodes"]
    ]
    row = ("All seven", *rate(robosuite_seven), "; ".join(failing) or "none")
    return table(("", *RATE, "tasks with a failure"), [row])


@captioned
def touch(robosuite_touch: Result) -> str:
    return table(
        ("", *RATE, "peak force in N: median, greatest", "past the force limit"),
        (
            (
                words(name),
                *rate(own),
                f"{own['median_peak_force']:.0f}, {own['greatest_peak_force']:.0f}",
                own["causes"].get("unsafe_force", 0),
            )
            for name, own in parts(robosuite_touch).items()
        ),
    )


@captioned
def randomisation(robustness: Result, robustness_hard: Result) -> str:
    rows = [
        (
            marked(CONDITIONS[name], result),
            *rate(own),
            own["causes"].get("unsafe_force", 0) if "causes" in own else "",
        )
        for result in (robustness, robustness_hard)
        for name, own in parts(result).items()
    ]
    return table(("conditions", *RATE, "past the force limit"), rows)


@captioned
def twin(twin_success: Result) -> str:
    labels = {"plain": "Panda, plain simulation", "twin": "UR5e's twin"}
    rows = [
        (labels[name], *rate(own), f"{own['median_sim_seconds']:.1f}", causes(own))
        for name, own in parts(twin_success).items()
    ]
    return table(("", *RATE, "median seconds", "commonest causes"), rows)


def _sorted_into(rows: dict[str, Result], first: str) -> str:
    def line(label: str, own: Result) -> tuple[object, ...]:
        ends = Counter(own["parts"])
        where = f"{ends['right']}, {ends['left or lost']}, {ends['in a wrong bin']}"
        return label, *rate(own), "not counted" if where == "0, 0, 0" else where, causes(own)

    head = (first, *RATE, "parts: right, left, in a wrong bin", "commonest causes")
    return table(head, (line(*row) for row in rows.items()))


@captioned
def own_parts(tabletop_twin: Result) -> str:
    rows = {JOBS.get(name, words(name)): own for name, own in parts(tabletop_twin).items()}
    return _sorted_into(rows, "on the twin")


@captioned
def drills(tabletop_drills: Result) -> str:
    every = {f"`{name}`": own for name, own in parts(tabletop_drills).items()}
    rows = {name: own for name, own in every.items() if own["successes"] < own["episodes"]}
    if good := [own for name, own in every.items() if name not in rows]:
        summed = {k: sum((Counter(own[k]) for own in good), Counter()) for k in ("parts", "causes")}
        rows[f"The {len(good)} with no failure"] = total(good) | summed
    return _sorted_into(rows, "drill")


@captioned
def smallest(tabletop_smallest: Result) -> str:
    rows = [
        (
            name.removeprefix("cube "),
            *(
                rate(own)
                if "episodes" in own
                else (f"not taught: {own['cannot be taught']}", "", "")
            ),
        )
        for name, own in parts(tabletop_smallest).items()
    ]
    return table(("cubes, mm", *RATE), rows)


def cleared(heaps: Result) -> tuple[int, int]:
    counts = Counter(heaps["parts"])
    return counts["cleared"], counts["cleared"] + counts["left"]


def cycles(tending: Result) -> tuple[int, int]:
    counts = Counter(tending["parts"])
    return counts["cycles_done"], counts["cycles_done"] + counts["cycles_lost"]


@captioned
def shop(
    shop_heaps: Result,
    shop_scanned_heaps: Result,
    shop_kits: Result,
    shop_pallet: Result,
    shop_tending: Result,
    shop_tending_on_the_twin: Result,
    shop_calvin: Result,
) -> str:
    def row(label: str, aim: str, own: Result, *counts: int) -> tuple[object, ...]:
        return (
            marked(label, own),
            aim,
            *binomial(*(counts or (own["successes"], own["episodes"]))),
            f"{own['verdicts']['done']} of {own['episodes']}",
            own["false_claims"],
            f"{own['greatest_peak_force']:.0f}",
            causes(own),
        )

    def heap(label: str, own: Result) -> list[tuple[object, ...]]:
        counts = Counter(own["parts"])
        picks = binomial(counts["picks that succeeded"], counts["picks tried"])
        return [row(label, "98%", own, *cleared(own)), ("Its picks", "95%", *picks, *[""] * 4)]

    twin = shop_tending_on_the_twin
    rows = [
        *heap("Parts cleared from a heap of 20", shop_heaps),
        *heap("The same, of 15 untaught YCB scans", shop_scanned_heaps),
        row("Kits of five parts", "95%, under 30 N", shop_kits),
        row("Pallets of 3 x 4 x 2 blocks", "95%", shop_pallet),
        row("Cycles of a mill", "99%", shop_tending, *cycles(shop_tending)),
        row("The same, on the twin", "99%", twin, *cycles(twin)),
        row("CALVIN's sentences", "90%", shop_calvin),
    ]
    head = "", "aim", "measured", "interval", "episodes that ended `done`", "false claims"
    return table((*head, "greatest force, N", "commonest causes"), rows)
