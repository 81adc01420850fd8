# A UR5e that tends a press, which has a hinged hood and a start button.
format_version: 1
robot: ur5e
catalogue: shop
workspace:
  low: [0.2, -0.48, -0.05]
  high: [0.85, 0.48, 0.6]
max_force: 120.0
cameras:
  scene:
    mount: {link: base_link, xyz: [1.1, 0.0, 0.7], rpy: [-2.45, 0.0, 1.5708]}
  overhead:
    mount: {link: base_link, xyz: [0.8, 0.0, 0.95], rpy: [-2.9, 0.0, 1.5708]}
  wrist:
    mount: {link: tool0, xyz: [-0.032, -0.07, 0.045], rpy: [0.0, 0.0, 0.0]}
places:
  rack: {center: [0.62, -0.28], size: [0.2, 0.16], depth: 0.012}
  crate: {center: [0.35, -0.29], size: [0.18, 0.2], depth: 0.03}
  die: {center: [0.52, -0.02], size: [0.06, 0.06], floor: 0.012, depth: 0.008, pockets: [{diameter: 0.031}]}
inputs:
  ready: {gpio: press/ready}
  hood_down: {gpio: press/hood_down}
machines:
  press:
    button: {at: [0.72, 0.01, 0.04]}
    busy: {ready: false}
    longest_cycle: 20
    chuck: die
    infeed: rack
    outfeed: crate
    body: {low: [0.39, -0.115, 0.0], high: [0.76, 0.2, 0.32]}
    door:
      shut: hood_down
      handle: [0.52, -0.06, 0.093]
      hinge: {pivot: [0.52, 0.12, 0.064], axis: [-1.0, 0.0, 0.0], angle: 1.6}
