import inspect
import json
import sys
from pathlib import Path

import numpy as np
import pytest
from sensor_msgs.msg import Image

from skill2real_ros import action, msg, srv
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.core.protocol import CALLS, MOTIONS, Robot
from skill2real_ros.ros.conversions import from_image

PUBLISHED = {
    "vision_msgs/msg/Detection3DArray": (
        "793f5eab9595ac1c0da07873cc859db42eae51f0ee76056db8562515d830e018"
    ),
    "tf2_msgs/msg/TFMessage": "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087",
    "control_msgs/action/FollowJointTrajectory": (
        "ff29901b2693f5deb847e96084a1c2cdb26e70b7c847be21859b70a55fb29cf0"
    ),
    "control_msgs/action/GripperCommand": (
        "e17c0e644eccf14bea84a0a93e0977182872c2eb7873ca6694900059b46dbc84"
    ),
    "control_msgs/action/ParallelGripperCommand": (
        "adfd3c1ebe8abc38ebcc0e454b6423d291d4010dd5697d14eca5b9be4726ae18"
    ),
}


@pytest.mark.parametrize("name", PUBLISHED)
def test_generated_standard_types_have_kilteds_hashes(name):
    description = json.loads(Path(sys.prefix, "share", f"{name}.json").read_text())
    hashes = {entry["type_name"]: entry["hash_string"] for entry in description["type_hashes"]}
    assert hashes[name] == f"RIHS01_{PUBLISHED[name]}"


def test_error_codes_are_the_same_in_python_and_ros():
    constants = {name: getattr(msg.ErrorCode, name) for name in dir(msg.ErrorCode)}
    numbers = {name: value for name, value in constants.items() if type(value) is int}
    assert numbers == {code.name: code.value for code in ErrorCode}


@pytest.mark.parametrize("call", CALLS)
def test_ros_requests_have_the_python_arguments_and_defaults(call):
    verb = "Get" if call in ("state", "appearance", "contents") else ""
    name = verb + call.title().replace("_", "")
    request = getattr(action, name).Goal() if call in MOTIONS else getattr(srv, name).Request()
    parameters = dict(inspect.signature(getattr(Robot, call)).parameters)
    del parameters["self"]
    assert list(request.get_fields_and_field_types()) == [
        *parameters,
        *["owner"] * (call in MOTIONS),
    ]
    for field, parameter in parameters.items():
        if parameter.default not in (parameter.empty, None):
            assert getattr(request, field) == parameter.default


def test_millimetre_depth_with_holes_and_padded_rows_becomes_metres():
    rows = np.array([[0, 600, 9999], [602, 0, 9999]], "<u2")
    image = Image(height=2, width=2, step=6, encoding="16UC1", data=rows.tobytes())
    np.testing.assert_allclose(from_image(image), [[np.nan, 0.6], [0.602, np.nan]], rtol=1e-6)
