"""The endurance benchmark must be able to fail."""

import pytest

from skill2real_ros.sim.evidence import HAND, WORLD, BodyState, Moment

verdicts = pytest.importorskip("endurance_verdicts", reason="the ros extra is not installed")


@pytest.mark.parametrize(
    ("fall", "is_met", "is_drop"),
    [(0.005, False, False), (0.04, False, True), (0.04, True, False), (0.15, True, True)],
)
def test_a_part_may_fall_only_a_little_or_into_its_place(fall, is_met, is_drop):
    def moment(height, gripped, met):
        touching = [HAND if gripped else WORLD]
        part = BodyState(position=(0, 0, height), tilt=0, gripped=gripped, touching=touching)
        return Moment(time=0, jaw_command=0, bodies={"part": part}, met=[met])

    drops = verdicts.Drops()
    moments = [moment(0.2, True, False), *[moment(0.2 - fall, False, is_met)] * 10]
    assert sum(len(drops.see(own)) for own in moments) == is_drop


def test_a_busy_computer_is_told_from_a_wrong_name():
    errors = ("limit_exceeded", "stale_sensor", "skill_failed", "")
    endings = [verdicts.ending("collision", error) for error in errors]
    assert endings == ["named", "starved", "misnamed", "unnoticed"]


def test_a_cache_that_fills_is_level_and_a_leak_is_not():
    def run(megabytes, minutes=120):
        samples = [{"minutes": n, "node megabytes": megabytes(n)} for n in range(minutes + 1)]
        return verdicts.course(samples)["verdict"]

    assert run(lambda minute: 500 + 10 * min(minute, 20)) == "level"
    assert run(lambda minute: 500 + minute) == "rising"
    assert run(lambda minute: 500, minutes=10) == "too short to tell"
