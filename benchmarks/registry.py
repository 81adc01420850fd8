"""Every benchmark: its command at each size, its cost, and what it needs."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec

from stored import ROOT

DATA = "runs/data"  # other people's data, which is not ours to ship

Need = Callable[[], str]  # says what is missing, or nothing


def data(path: str, what: str) -> Need:
    return lambda: "" if (ROOT / DATA / path).exists() else f"no {DATA}/{path} ({what})"


def extra(name: str, module: str) -> Need:
    return lambda: "" if find_spec(module) else f"the `{name}` extra is not installed"


def moveit() -> str:
    return "" if find_spec("moveit") else "no moveit_py, which comes with a ROS 2 install"


def siglip() -> str:
    from skill2real_ros.perception.detection import zero_shot

    return "" if zero_shot.is_prepared() else "no SigLIP; run `skill2real doctor --all-models`"


SIM, ROS, TRANSFER = extra("sim", "robosuite"), extra("ros", "rclpy"), extra("transfer", "rosbags")
FRAMES = data("frames/osd", "real RGB-D frames")
SENTENCES = data("instructions/calvin.tsv", "ALFRED's and CALVIN's sentences")
MODELS = data("mechanisms/metaworld", "Meta-World's models")


@dataclass(frozen=True)
class Benchmark:
    name: str  # of its stored result
    script: str  # with the arguments of every size
    minutes: float  # of one core, roughly
    size: str = ""
    full_size: str = ""  # the protocol's, if that is larger
    full_minutes: float = 0
    needs: tuple[Need, ...] = ()
    alone: bool = False  # it depends on the clock, so nothing runs beside it
    named: str = ""  # why it runs only when it is named
    long: bool = False  # it has no small size, so it runs only when named or with --full

    def command(self, full: bool) -> list[str]:
        return shlex.split(
            f"{self.script} {self.full_size if full and self.full_minutes else self.size}"
        )

    def cost(self, full: bool) -> float:
        return (full and self.full_minutes) or self.minutes

    def missing(self) -> str:
        return "; ".join(filter(None, (need() for need in (SIM, *self.needs))))


B = Benchmark
# fmt: off
BENCHMARKS = [
    B("pro_long", "pro_long.py", 33, named="it is held out, and every run is counted"),
    B("libero_90", "success.py libero_90", 9, "--states 1", "--states 10", 90),
    B("practice", "success.py practice", 3, "--every 20", "--every 1", 55),
    B("robosuite_seven", "success.py robosuite_seven", 1.5, "--states 3", "--states 50", 25),
    B("robosuite_touch", "success.py robosuite_touch", 1, "--states 3", "--states 50", 15),
    B("robustness", "success.py robustness", 2, "--every 5", "--states 2", 20),
    B("robustness_hard", "success.py robustness_hard", 3, "--every 10", "--every 1", 30),
    B("shop_heaps", "shop.py heaps", 6, "--episodes 2", "--episodes 50", 145),
    B("shop_scanned_heaps", f"shop.py scanned_heaps --scans {DATA}/ycb", 3, "--episodes 1",
      "--episodes 20", 55, (data("ycb/banana", "YCB's scans"),)),
    B("shop_kits", "shop.py kits", 5, "--episodes 5", "--episodes 50", 50),
    B("shop_pallet", "shop.py pallet", 4, "--episodes 1", "--episodes 20", 80),
    B("shop_tending", "shop.py tending", 4, "--episodes 5", "--episodes 50", 32),
    B("shop_calvin", f"shop.py calvin --sentences {DATA}/instructions/calvin.tsv", 3, "--every 3",
      "--every 1", 10, (SENTENCES,)),
    B("tabletop_drills", "tabletop.py drills", 4, "--seeds 1", "--seeds 5", 20),
    B("tabletop_smallest", "tabletop.py smallest", 1.5, "--seeds 1", "--seeds 4", 5),
    B("crowd_sentences", f"crowd_sentences.py {DATA}/instructions", 0.5, needs=(SENTENCES,)),
    B("real_frames", f"real_frames.py {DATA}/frames", 0.3, needs=(FRAMES,)),
    B("real_recognition", f"real_recognition.py {DATA}/frames", 1.5, needs=(FRAMES,)),
    B("scanned_objects", f"scanned_objects.py {DATA}/ycb", 2.5,
      needs=(data("ycb/apple", "YCB's scans"), siglip)),
    B("ranking_speed", "ranking_speed.py", 0.5),
    B("perception", "perception.py", 2, "--tasks 5", "--tasks 40", 12),
    B("camera_check", "camera_check.py", 1),
    B("depth_camera", f"depth_camera.py {DATA}/frames", 0.3, needs=(FRAMES,)),
    B("verifier", "verifier.py", 3, "--states 1", "--states 2", 6),
    B("governor", "governor.py", 1, "--candidates 100", "--candidates 1000", 10),
    B("governor_real", "governor.py --real", 15, long=True),
    B("learning", "learning.py", 70, long=True),
    B("mechanisms", f"mechanisms.py {DATA}/mechanisms", 3, "drawer", "", 35, (MODELS,)),
    B("invention_ablations", f"invention_ablations.py {DATA}/mechanisms", 17, needs=(MODELS,),
      long=True),
    B("outside_proposer", f"outside_proposer.py score {DATA}/proposers --states 2 --points 3", 35,
      needs=(data("proposers", "the runs of outside Proposers"),), long=True),
    B("scale", "scale.py", 3, "--every 30", "--every 5", 6),
    B("cost", "cost.py", 5, "--every 2", "--every 1 --two-workers", 16, alone=True),
    B("ros_parity", "ros_parity.py", 1.5, "--episodes 6", "--episodes 34", 7, (ROS,), alone=True),
    B("planners", "planners.py", 3, "--every 4", "--every 1", 9, (ROS, moveit)),
    B("ray_training", "ray_training.py", 6, needs=(extra("ray", "ray"),), alone=True),
    B("twin_stop", "twin_safety.py", 3.5, "--stops 50", "--stops 150", 10, (ROS,), alone=True),
    B("endurance", "endurance.py", 10, "--faults 50", "--faults 1000 --minutes 120", 180, (ROS,),
      alone=True),
    B("cycle_time", "cycle_time.py six twelve forty six_on_the_twin heap_on_the_twin", 18,
      "--seeds 4", "heap twelve_on_the_twin --seeds 12", 100, (ROS,), alone=True),
    B("tabletop_twin", "tabletop.py twin", 6, "--seeds 1", "--seeds 20", 120, (ROS,), alone=True),
    B("shop_tending_on_the_twin", "shop.py tending_on_the_twin", 2.5, "--episodes 1",
      "--episodes 20", 46, (ROS,), alone=True),
    B("twin_success", "success.py twin_success", 8, "--every 2", "--states 2", 22, (ROS,),
      alone=True),
    B("transfer_identify", "transfer.py identify", 3, "", "--full", 6, (ROS, TRANSFER), alone=True),
    B("transfer_calibrate", "transfer.py calibrate", 4, "", "--full", 12, (ROS,), alone=True),
    B("transfer_residual", "transfer.py residual", 4, "", "--full", 12, (ROS,), alone=True),
    B("transfer_commission", "transfer.py commission", 8, needs=(ROS, TRANSFER), alone=True,
      long=True),
    B("demonstration", f"demonstration.py {DATA}/mechanisms", 2, "drawer", "", 7,
      (ROS, TRANSFER, MODELS), alone=True),
    B("round_trip", "round_trip.py", 7, needs=(ROS, TRANSFER), alone=True, long=True),
]
# fmt: on
