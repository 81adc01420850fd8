# A UR5e beside a machine, with a signal on each kind of wire. docs/how-to/signals.md explains it.
format_version: 1
robot: ur5e
catalogue: empty
workspace: {low: [0.2, -0.48, -0.05], high: [0.98, 0.48, 0.6]}
max_force: 120.0
cameras:
  scene:
    mount: {link: base_link, xyz: [1.1, 0.0, 0.7], rpy: [-2.45, 0.0, 1.5708]}
inputs:
  busy: {ur_pin: 0}
  clamped: {gpio: chuck/closed}
  door_open: {topic: mill/door_open}
outputs:
  start: {ur_pin: 0}
  clamp: {gpio: chuck/close}
  lamp: {topic: mill/lamp}
zones:
  mill:
    low: [0.5, 0.24, -0.05]
    high: [0.7, 0.44, 0.25]
    open_when: {door_open: true, busy: false}
