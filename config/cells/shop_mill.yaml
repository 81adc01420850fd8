# A UR5e that tends a mill. docs/how-to/tend-a-machine.md explains it.
format_version: 1
robot: ur5e
catalogue: shop
workspace:
  low: [0.2, -0.48, -0.05]
  high: [0.98, 0.48, 0.6]
max_force: 120.0
cameras:
  scene:
    mount: {link: base_link, xyz: [1.1, 0.0, 0.7], rpy: [-2.45, 0.0, 1.5708]}
  overhead:
    mount: {link: base_link, xyz: [0.8, 0.0, 0.95], rpy: [-2.9, 0.0, 1.5708]}
  wrist:
    mount: {link: tool0, xyz: [-0.032, -0.07, 0.045], rpy: [0.0, 0.0, 0.0]}
places:
  infeed: {center: [0.6, -0.29], size: [0.28, 0.2], depth: 0.012, synonyms: [infeed tray]}
  outfeed: {center: [0.33, -0.27], size: [0.18, 0.24], depth: 0.02, synonyms: [outfeed tray]}
  chuck:
    center: [0.5, 0.27]
    size: [0.07, 0.07]
    floor: 0.015
    depth: 0.012
    rests: right way up
    pockets: [{diameter: 0.041}]
inputs:
  busy: {ur_pin: 0}
  door_open: {ur_pin: 1}
  door_shut: {ur_pin: 2}
  clamped: {ur_pin: 3}
  alarm: {ur_pin: 4}
  good_part: {ur_pin: 5}
outputs:
  start: {ur_pin: 0}
  clamp: {ur_pin: 1}
  lamp: {ur_pin: 2}
machines:
  mill:
    start: start
    busy: busy
    fault: alarm
    longest_cycle: 60
    chuck: chuck
    clamp: clamp
    clamped: clamped
    infeed: infeed
    outfeed: outfeed
    body: {low: [0.38, 0.15, 0.0], high: [0.82, 0.39, 0.12]}
    door: {open: door_open, shut: door_shut, handle: [0.43, 0.27, 0.103], slide: [0.2, 0.0, 0.0]}
