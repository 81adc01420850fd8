# The shop's table, with a suction cup on the UR5e.
format_version: 1
robot: ur5e_suction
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
  tote: {center: [0.57, -0.32], size: [0.28, 0.2], depth: 0.08}
  bin: {center: [0.57, 0.32], size: [0.28, 0.2], depth: 0.06, synonyms: [output bin]}
  pallet: {kind: surface, center: [0.32, 0.11], size: [0.15, 0.18], floor: 0.01}
