# Two arms that face each other, with a narrow table that only the first can reach.
format_version: 1
robot: panda
arm: left
second_arm:
  name: right
  robot: panda
  base: {xyz: [1.62, 0.0, 0.0], rpy: [0.0, 0.0, 3.141593]}
catalogue: robosuite
workspace:
  low: [0.17, -0.4, -0.16]
  high: [1.4, 0.4, 0.7]
max_force: 120.0
cameras:
  scene: {}
  overhead: {}
  wrist: {}
