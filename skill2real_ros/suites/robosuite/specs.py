"""The seven robosuite tasks, as data. They follow CaP-X's; Skill2Real does not list its own."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Spec:
    """Stored runs hold the hash of its `repr`."""

    environment: str
    instruction: str
    goal: tuple[str, ...]  # for the Verifier; success is the environment's own check
    things: dict[str, str]  # to root bodies
    arms: int = 1
    tool: Literal["jaws", "pad"] = "jaws"
    drawn_model: bool = False  # sizes are drawn when the model is built, so each seed has its own
    piled: bool = False  # the goal's target starts on top of its subject


_CUBES = {"red_cube": "cubeA_main", "green_cube": "cubeB_main"}
_STACK = ("stack the red cube on the green cube", ("on", *_CUBES), _CUBES)
SPECS = {
    "cube_lift": Spec(
        "Lift",
        "lift the red cube",
        ("lifted", "red_cube"),
        {"red_cube": "cube_main"},
        drawn_model=True,
    ),
    "cube_stack": Spec("Stack", *_STACK),
    "cube_restack": Spec("Stack", *_STACK, piled=True),
    "nut_assembly": Spec(
        "NutAssemblySquare",
        "put the square nut over the square peg",
        ("on", "square_nut", "square_peg"),
        {"square_nut": "SquareNut_main", "square_peg": "peg1", "round_peg": "peg2"},
    ),
    "spill_wipe": Spec("Wipe", "wipe up the spill", ("wiped", "table_top"), {}, tool="pad"),
    "pot_lift": Spec(
        "TwoArmLift", "lift the pot with both arms", ("lifted", "pot"), {"pot": "pot_root"}, arms=2
    ),
    "handover": Spec(
        "TwoArmHandover",
        "hand the hammer over to the right arm",
        ("handed", "hammer"),
        {"hammer": "hammer_root"},
        arms=2,
        drawn_model=True,
    ),
}
