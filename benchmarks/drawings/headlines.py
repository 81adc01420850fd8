"""The README's figures."""

from collections import Counter

from stored import Result

from drawings.markdown import block, interval, is_earlier, marked, parts, share, table, total
from drawings.senses import SENTENCES, read_rightly
from drawings.tasks import cleared, cycles
from drawings.training import scored
from skill2real_ros.evaluation.statistics import in_words

# Success in per cent on Pro Long and on seven robosuite tasks, as their authors report it.
PUBLISHED = [
    ("Skill2Real", "56.3", "85.1 and 89.4", "LIBERO-90; robosuite", "a language model"),
    ("Harness VLA", "62.5", "", "the same tasks", "a language model and a GPU policy"),
    ("OpenRUA, with up to 4 h an episode", "72.5", "99.0", "nothing", "a language model"),
    ("HexaShell", "95.3; 66.3 with no skills", "", "the same tasks", "a language model"),
    ("pi0.5", "4.5", "", "demonstrations", "a GPU policy"),
    ("CaP-X's human-written programs", "", "88.5", "", "no language model"),
]
_EARLIER = "† Measured on earlier code, or with earlier skills."


def _with_note(text: str) -> str:
    return f"{text}\n\n{_EARLIER}" if "†" in text else text


@block
def headlines(
    shop_heaps: Result,
    shop_scanned_heaps: Result,
    shop_kits: Result,
    shop_pallet: Result,
    shop_tending: Result,
    tabletop_twin: Result,
    cycle_time: Result,
    libero_90: Result,
    mechanisms: Result,
    crowd_sentences: Result,
    real_frames: Result,
    real_recognition: Result,
) -> str:
    def row(label: str, own: Result, *counts: int) -> tuple[object, ...]:
        counts = counts or (own["successes"], own["episodes"])
        return marked(label, own), share(*counts), own.get("false_claims", "")

    skills = [scored(own) for own in mechanisms["rows"].values()]
    learned = sum(own["successes"] >= 0.9 * own["episodes"] for own in skills)
    oldest = max(skills, key=is_earlier) | total(skills)
    read = read_rightly(*(crowd_sentences[name] for name in SENTENCES))
    osd, whole = real_frames["osd"], Counter(real_recognition["whole"])
    rows = [
        row(
            "Small sorting and fetching jobs, in real time",
            tabletop_twin | total(parts(tabletop_twin).values()),
        ),
        row("Parts cleared from a heap", shop_heaps, *cleared(shop_heaps)),
        row(
            "The same, of unfamiliar household objects",
            shop_scanned_heaps,
            *cleared(shop_scanned_heaps),
        ),
        row("Kits of five parts", shop_kits),
        row("Pallets of 24 blocks", shop_pallet),
        row("Cycles of loading a machine", shop_tending, *cycles(shop_tending)),
        row("LIBERO-90's household tasks, which it has practised", libero_90),
        row("Mechanisms for which it wrote a working skill, unaided", oldest, learned, len(skills)),
        row("Crowd workers' sentences that it parsed rightly", crowd_sentences, *read),
        row(
            "Objects found in real camera frames", real_frames, osd["found_at_0.5"], osd["objects"]
        ),
        row(
            "Real objects named after one showing", real_recognition, whole["right"], whole.total()
        ),
    ]
    paces = {"six_on_the_twin": "loose parts", "heap_on_the_twin": "from a heap"}
    for name, words in paces.items():
        if own := cycle_time["rows"].get(name):
            pace = f"{own['picks_an_hour']}; {share(own['successes'], own['episodes'])} tasks done"
            rows.append((marked(f"Picks an hour, {words}", own), pace, own["false_claims"]))
    return _with_note(table(("", "result", "wrongly said done"), rows))


@block
def published(pro_long: Result, robosuite_seven: Result, pro_long_runs: Result) -> str:
    def percent(own: Result) -> str:
        return marked(f"**{100 * own['successes'] / own['episodes']:.1f}**", own)

    def sample(own: Result) -> str:
        notes = f"95% interval {in_words(interval(own))}; {own['false_claims']} wrongly said done"
        return f"{own['successes']} of {own['episodes']} episodes ({notes})"

    ours = "**skill2real_ros**", percent(pro_long), percent(robosuite_seven), "LIBERO-90; robosuite"
    head = (
        "success, %",
        "LIBERO-Pro Long",
        "robosuite, 7 tasks",
        "learned from",
        "needs at run time",
    )
    runs = len(pro_long_runs["runs"])
    return (
        f"{table(head, [(*ours, 'a CPU, and no language model'), *PUBLISHED])}\n\n"
        f"Ours are {sample(pro_long)} and {sample(robosuite_seven)}. "
        f"Pro Long has been run {runs} times in all."
    )
