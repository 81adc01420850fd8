"""Scenes in MuJoCo, behind the driver protocol. The only place that knows the truth."""

import os

# MuJoCo reads this on import. EGL needs no display and falls back to the CPU.
os.environ.setdefault("MUJOCO_GL", "egl")
