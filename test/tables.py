"""RGB-D frames of a few solids on a table, rendered by MuJoCo with no robot."""

import numpy as np
import yaml
from PIL import Image
from scipy.spatial.transform import Rotation

from skill2real_ros.sim.rendering import Renderer, orbiting_camera

import mujoco  # isort: skip  (after our simulator, which chooses how it renders)

RED, BLUE, GREEN, GREY = "0.8 0.1 0.1", "0.1 0.2 0.8", "0.1 0.6 0.2", "0.5 0.5 0.5"
_ROOM = """<mujoco><compiler angle="radian" eulerseq="XYZ"/><visual><map znear="0.02"/>
<headlight ambient="0.4 0.4 0.4" diffuse="0.3 0.3 0.3" specular="0 0 0"/></visual><worldbody>
<light pos="0.2 -0.5 2" dir="0.2 0.3 -1" directional="true" diffuse=".4 .4 .4" castshadow="false"/>
<geom group="1" type="box" size="0.45 0.5 0.01" pos="0.5 0 -0.01" rgba="0.75 0.68 0.58 1"/>
<geom group="1" type="box" size="3 3 0.01" pos="0 0 -0.75" rgba="0.3 0.3 0.35 1"/>
{}</worldbody></mujoco>"""


def _geom(kind, size, at, color, turn):
    size, at, turn = (" ".join(map(str, numbers)) for numbers in (size, at, turn))
    shape = f'type="{kind}" size="{size}" pos="{at}" euler="{turn}"'
    return f'<geom group="1" {shape} rgba="{color} 1"/>'


def box(size, at, color=RED, turn=(0, 0, 0)):
    """`at` is its middle."""
    return _geom("box", np.divide(size, 2), at, color, turn)


def cylinder(diameter, length, at, color=RED, turn=(0, 0, 0)):
    return _geom("cylinder", (diameter / 2, length / 2), at, color, turn)


def photograph(*solids, azimuth=160, elevation=-50, distance=0.65):
    model = mujoco.MjModel.from_xml_string(_ROOM.format("".join(solids)))
    mujoco.mj_forward(model, data := mujoco.MjData(model))
    renderer = Renderer(model)
    camera = orbiting_camera(np.array([0.5, 0, 0]), distance, azimuth, elevation)
    frame = renderer.render(data, camera, np.eye(4))
    renderer.close()
    return frame


def millimetres(frame):
    return np.rint(np.nan_to_num(frame.depth) * 1000).astype(np.uint16)


def save(frame, folder, posed=True):
    folder.mkdir(exist_ok=True)
    Image.fromarray(frame.color).save(folder / "color.png")
    Image.fromarray(millimetres(frame)).save(folder / "depth.png")
    (folder / "camera_info.yaml").write_text(yaml.dump({"k": frame.intrinsics.ravel().tolist()}))
    if posed:
        pose = frame.base_from_camera
        turn = Rotation.from_matrix(pose[:3, :3]).as_quat().tolist()
        text = yaml.dump({"position": pose[:3, 3].tolist(), "orientation": turn})
        (folder / "pose.yaml").write_text(text)
    return folder
