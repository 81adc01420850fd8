# robosuite's higher table, and an arm with a wiping pad.
format_version: 1
robot: panda_wiper
catalogue: robosuite
workspace:
  low: [0.22, -0.4, -0.06]
  high: [0.82, 0.4, 0.7]
max_force: 120.0
cameras:
  scene: {}
  overhead: {}
  wrist: {}
