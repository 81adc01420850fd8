"""Parts that sleep behave as those that do not."""

import mujoco
import numpy as np
import pytest

from skill2real_ros.sim.sleep import Sleep

CUBE = '<body name="{}" pos="{}"><freejoint/><geom type="box" size=".02 .02 .02"/></body>'
CUBES = {"first": "0.3 0 .02", "second": "0.37 0 .02", "top": "0.37 0 .06", "far": "0 1 .02"}
SCENE = f"""
<mujoco>
  <worldbody>
    <geom name="table" type="plane" size="2 2 .1"/>
    <body pos="0 0 .025">
      <joint name="ram" type="slide" axis="1 0 0" damping="500"/>
      <geom type="box" size=".02 .1 .015" mass="5"/>
    </body>
    {"".join(CUBE.format(*pair) for pair in CUBES.items())}
  </worldbody>
</mujoco>
"""


class World:
    def __init__(self, sleeps=True):
        self.model = mujoco.MjModel.from_xml_string(SCENE)
        self.data = mujoco.MjData(self.model)
        mujoco.mj_forward(self.model, self.data)
        parts = [self.model.body(name).id for name in CUBES if sleeps]
        self.sleep = Sleep(self.model, self.data, parts)
        self.run(1.0)

    def run(self, seconds):
        for _ in range(round(seconds / 0.05)):
            self.sleep.resume()
            mujoco.mj_step(self.model, self.data, 24)
            self.contacts_in_between = self.data.ncon
            self.sleep.suspend()
            mujoco.mj_step(self.model, self.data)
            self.sleep.review()

    @property
    def asleep(self):
        return {self.model.body(body).name for body in self.sleep.asleep}


def test_resting_parts_stay_put_and_have_contacts_only_at_a_review():
    world, plain = World(), World(sleeps=False)
    for own in (world, plain):
        own.run(5.0)
    assert world.asleep == set(CUBES) and world.contacts_in_between == 0
    assert world.data.ncon == plain.data.ncon > 0
    assert world.data.qpos == pytest.approx(plain.data.qpos, abs=2e-5)


@pytest.mark.parametrize("speed", [0.1, 0.8])
def test_a_push_wakes_a_row_before_it_arrives_and_leaves_the_rest_asleep(speed):
    world, plain = World(), World(sleeps=False)
    for own in (world, plain):
        own.data.qfrc_applied[0] = 500 * speed
        own.run(0.4 / speed)
    assert world.asleep == {"far"} and world.data.body("second").xpos[0] > 0.42
    assert world.data.xpos == pytest.approx(plain.data.xpos, abs=5e-4)


def test_a_part_falls_when_its_support_goes():
    world = World()
    world.model.geom("table").pos[2] = -0.5
    mujoco.mj_setConst(world.model, mujoco.MjData(world.model))
    world.model.geom("table").sameframe = 0
    world.run(1.5)
    assert world.data.body("far").xpos[2] == pytest.approx(-0.48, abs=0.002)


def test_a_part_that_someone_presses_on_does_not_sink_into_the_table():
    world = World()
    world.data.xfrc_applied[world.model.body("far").id, 2] = -2
    world.run(0.05)
    assert "far" not in world.asleep
    assert np.allclose(world.data.body("far").xpos, [0, 1, 0.02], atol=0.001)
