# Two arms that face each other across robosuite's table. The scene camera looks from the side.
format_version: 1
robot: panda
arm: left
second_arm:
  name: right
  robot: panda
  base: {xyz: [1.12, 0.0, 0.0], rpy: [0.0, 0.0, 3.141593]}
catalogue: robosuite
workspace:
  low: [0.22, -0.4, -0.16]
  high: [0.9, 0.4, 0.7]
max_force: 120.0
cameras:
  scene: {}
  overhead: {}
  wrist: {}
