from skill2real_ros.skill import Knowledge, Word

# Each meaning is a pose, and as a verb's meaning it asks for that pose.
POSES = {
    "over": "the other way up, other way up, turned over, flipped, flipped over, on its other side",
    "upright": """upright, vertical, vertically, on end, on its end, on one end, standing, standing
        up, standing upright, standing on end, stood up, stood on end, on their ends""",
    "lying": """on its side, on their sides, flat, lying flat, lying down, laid flat, laid down,
        horizontal, horizontally, lying on its side, lying on their sides, down flat""",
    "upside down": """upside down, inverted, face down, facing down, bottom up, bottom side up, the
        wrong way up, wrong way up, top down, top side down""",
    "right way up": """the right way up, right way up, right side up, the right side up, the correct
        way up, correct side up, face up, facing up, top up, top side up, the proper way up""",
}
WIDE = "flange, head, base, foot, collar, shoulder, wide end, big end, large end, thick end"
NARROW = "boss, spigot, stem, shank, stub, neck, tip, narrow end, small end, thin end"
DOWN = (
    "down, side down, end down, facing down, pointing down, downward, downwards, first, lowermost"
)
UP = "up, side up, end up, facing up, pointing up, upward, upwards, uppermost, on top"
VERBS = {
    "over": "flip, flip over, turn over, invert",
    "upright": "stand up, upend, erect",
    "lying": "lay down",
    "put": "palletise, palletize, reload, reseat, chuck up",
    "remove": """depalletise, depalletize, destack, unchuck, dismantle, take apart, take down, break
        up, break down, disassemble""",
    "replace": "replace, substitute, swap out, change out",
}
SENSES = {
    "destination": {"pallet": "palletise, palletize", "chuck": "chuck up"},
    "origin": {"pallet": "depalletise, depalletize", "chuck": "unchuck"},
    "refill": {"there": "load, reload, insert, fit, mount"},
    "making": {
        "kit": """make, make up, build, build up, prepare, prep, assemble, put together, pack, pick,
            fill, create, do, kit, kit up, kit out, i need, i want, we need"""
    },
    "batch": {"tray": "kit, kits"},
}


def shop_words() -> Knowledge:
    tables = {"pose": POSES, "verb": VERBS, **SENSES}
    words = [Word(kind, key, own[key]) for kind, own in tables.items() for key in own]
    for ends, ways, pose in (
        (WIDE, DOWN, "wide end down"),
        (NARROW, UP, "wide end down"),
        (WIDE, UP, "narrow end down"),
        (NARROW, DOWN, "narrow end down"),
    ):
        forms = [f"{end} {way}" for end in ends.split(",") for way in ways.split(",")]
        words.append(Word("pose", pose, ",".join(forms)))
    return Knowledge(words=words)
