# A UR5e at a play table with a shelf, a drawer and a button. Left is as the scene camera sees it.
format_version: 1
robot: ur5e
catalogue: shop_blocks
workspace:
  low: [0.2, -0.55, -0.05]
  high: [0.98, 0.55, 0.6]
max_force: 120.0
cameras:
  scene:
    mount: {link: base_link, xyz: [1.1, 0.0, 0.7], rpy: [-2.45, 0.0, 1.5708]}
  overhead:
    mount: {link: base_link, xyz: [0.8, 0.0, 0.95], rpy: [-2.9, 0.0, 1.5708]}
  wrist:
    mount: {link: tool0, xyz: [-0.032, -0.07, 0.045], rpy: [0.0, 0.0, 0.0]}
places:
  shelf:
    center: [0.68, -0.36]
    size: [0.14, 0.18]
    floor: 0.06
    depth: 0.01
    synonyms: [cabinet, sliding cabinet, slider]
  button: {kind: surface, center: [0.68, 0.3], size: [0.03, 0.03], floor: 0.03}
  drawer:
    kind: drawer
    center: [0.86, 0.0]
    size: [0.16, 0.2]
    depth: 0.055
    floor: 0.1
    yaw: 3.1416
