"""Where tasks come from: benchmarks, practice and users' jobs, behind one protocol."""

import skill2real_ros.sim  # noqa: F401  # which prepares MuJoCo and robosuite for their import
