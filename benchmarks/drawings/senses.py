"""Reading, seeing and recognising."""

from collections import Counter
from math import nan

from stored import Result

from drawings.markdown import binomial, captioned, parts, share, table

SENTENCES = {
    "alfred_goals": "ALFRED, whole tasks",
    "alfred_steps": "ALFRED, steps",
    "calvin": "CALVIN",
}
SIGHT = {
    "in sight": "Objects in sight of some camera",
    "on, in or against another": "Of those: on, in or against another",
    "partly hidden or cut off": "Of those: partly hidden or cut off",
    "one of identical things": "Of those: one of identical objects",
    "held": "Held, and so followed with the hand",
    "out of sight": "Out of sight",
}
PLANTED = {
    "none": "Nothing",
    "all_8_mm": "All three 8 mm off",
    "one_15_mm": "One of three 15 mm off",
    "base_15_mm": "All three 15 mm off the same way",
    "one_50_mm": "One of three 50 mm off",
    "alone_none": "The scene camera alone: nothing",
    "alone_15_mm": "The same, 15 mm off",
    "alone_50_mm": "The same, 50 mm off",
}


def read_rightly(*sets: Result) -> tuple[int, int]:
    right, misread, unread = (
        sum(s.get(k, 0) for s in sets) for k in ("right", "misread", "unread")
    )
    return right, right + misread + unread


@captioned
def sentences(crowd_sentences: Result) -> str:
    rows = [
        (
            label,
            *binomial(*read_rightly(own := crowd_sentences[name])),
            *(own.get(key, 0) for key in ("misread", "unread", "set aside")),
            f"{own['median_ms']:.0f}, {own['p99_ms']:.0f}",
        )
        for name, label in SENTENCES.items()
    ]
    head = "", "right", "interval", "misread", "not read", "set aside"
    return table((*head, "ms: median, 99th percentile"), rows)


@captioned
def segmentation(real_frames: Result) -> str:
    sets, osd = parts(real_frames), real_frames["osd"]
    low, frames = (sets["uoc"][key] + sets["deepim"][key] for key in ("low_things", "frames"))
    small = [own for name, own in sets.items() if name != "graspnet"]
    medians, most = sorted(s["median_cpu_s"] for s in small), max(s["most_cpu_s"] for s in small)
    found = [binomial(osd[f"found_at_{least}"], osd["objects"]) for least in (0.5, 0.75)]
    rows = [
        (f"mOSD's objects found at IoU 0.5, in {osd['frames']} frames", *found[0]),
        ("The same at IoU 0.75", *found[1]),
        ("Things reported for each object", f"{osd['things'] / osd['objects']:.2f}", ""),
        (f"Things under 12 mm high, taken for bare table, in {frames} RealSense frames", low, ""),
        (
            "CPU seconds at 640 x 480, without recognition: the sets' medians; the most",
            f"{medians[0]:.2f} to {medians[-1]:.2f}; {most:.2f}",
            "",
        ),
        ("The same at 1280 x 720, one frame", f"{sets['graspnet']['most_cpu_s']:.2f}", ""),
    ]
    return table(("", "measured", "interval"), rows)


@captioned
def sight(perception: Result) -> str:
    tasks, turned = perception["in_tasks"], perception["turned_fixtures"]
    counts = {own: tasks["counts"][name] for name, own in SIGHT.items() if name in tasks["counts"]}
    counts["Fixtures, each turned eight ways"] = turned["counts"]["in sight"]
    named = tasks["counts"]["named"]
    rows = [(label, share(own["found"], own["things"])) for label, own in counts.items()]
    rows.append(
        (
            "Named detections with a wrong name or position",
            share(named["wrong"], named["detections"]),
        )
    )
    for part in ("fixture", "drawer", "door", "knob"):
        errors = [own["errors_mm"][part] for own in (tasks, turned) if part in own["errors_mm"]]
        worst = [
            f"{max((own[key] for own in errors), default=nan):.1f}" for key in ("median", "p95")
        ]
        rows.append((f"A {part}'s error in mm: median, 95th percentile", ", ".join(worst)))
    return table((f"in {perception['tasks']} tasks", "found"), rows)


@captioned
def naming(real_recognition: Result) -> str:
    labels = {"whole": "Whole", "hidden": "Partly hidden", "untaught": "Of an untaught object"}
    rows = []
    for name, label in labels.items():
        own = Counter(real_recognition[name])
        right = own["unknown" if name == "untaught" else "right"]
        rows.append((label, *binomial(right, own.total()), own["unknown"], own["wrong"]))
    for band, counts in real_recognition["right by score"].items():
        rows.append(
            (f"Names with a score of {band}", *binomial(*counts), "", counts[1] - counts[0])
        )
    return table(("sighting", "right", "interval", "called unknown", "named wrongly"), rows)


@captioned
def asking(scanned_objects: Result) -> str:
    rows = []
    for name, label in {"taught": "Taught from the mesh", "untaught": "Not taught"}.items():
        own = Counter(scanned_objects[name])
        present, absent = (sum(own[k] for k in own if k.startswith(w)) for w in ("pres", "abs"))
        found, wrong = binomial(own["present, found"], present), own["present, another taken"]
        rows.append((label, *found, wrong, share(own["absent, refused"], absent)))
    return table(("", "found", "interval", "another object taken", "absent names refused"), rows)


@captioned
def ranking(ranking_speed: Result) -> str:
    ways = {"top view": "By top view", "all the evidence": "More, where that is not enough"}
    rows = [
        (label, *(f"{ranking_speed[f'{way}, {key}']:.2f}" for key in ("median", "most")))
        for way, label in ways.items()
    ]
    return table((f"CPU seconds to name each of {ranking_speed['things']}", "median", "most"), rows)


@captioned
def camera_errors(camera_check: Result) -> str:
    def cell(own: Result) -> str:
        told = [f"{own['median_mm']:.1f}, {own['most_mm']:.1f}"] if "most_mm" in own else []
        refused = f"refused in {own['refused']}, naming the camera in {own['named']}"
        return "; ".join(told + [refused] * bool(own["refused"]))

    rows = [
        (label, *(cell(camera_check[f"{case}, {depth}"]) for depth in ("exact", "modelled")))
        for case, label in PLANTED.items()
    ]
    return table(
        (f"planted, in {camera_check['scenes']} scenes", "exact depth", "modelled depth"), rows
    )


@captioned
def depth_model(depth_camera: Result) -> str:
    labels = {
        "fitted": "real frames, fitted",
        "held_out": "other real frames",
        "modelled": "modelled",
    }
    columns = [
        (
            f"{(own := depth_camera[name])['frames']} {label}",
            ", ".join(f"{1000 * size:.1f}" for size in own["noise"]),
            f"{1000 * own['baseline']:.0f}",
            f"{own['smeared']:.0%}",
            ", ".join(f"{own[f'{kind}_holes']:.1%}" for kind in ("dark", "shiny", "other")),
        )
        for name, label in labels.items()
    ]
    head = "", "noise at 1 m over 0.3°, 1.4° and 6°, mm", "baseline, mm", "edges with flying pixels"
    return table((*head, "holes among dark, blown-out and other pixels"), columns)
