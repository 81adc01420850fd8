# The simulated cell, the same in every LIBERO scene.
format_version: 1
robot: panda
catalogue: libero
workspace:
  low: [0.17, -0.5, -0.08]
  high: [0.98, 0.5, 0.7]
max_force: 120.0
cameras:
  scene: {}
  overhead: {}
  wrist: {}
