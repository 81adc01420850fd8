"""MuJoCo behind the driver protocol, and the only place that knows the truth. It names no suite."""

import os
import sys
from types import ModuleType

# MuJoCo reads this on import. EGL needs no display and falls back to the CPU.
os.environ.setdefault("MUJOCO_GL", "egl")
# Without this module, robosuite opens /tmp/robosuite.log, which only its first user may write.
sys.modules.setdefault("robosuite.macros_private", ModuleType("robosuite.macros_private"))
