# robosuite's table, with one arm.
format_version: 1
robot: panda
catalogue: robosuite
workspace:
  low: [0.22, -0.4, -0.16]
  high: [0.96, 0.4, 0.7]
max_force: 120.0
cameras:
  scene: {}
  overhead: {}
  wrist: {}
