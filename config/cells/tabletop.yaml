# A UR5e at a table with two bins, a tray, a mat and a drawer. Left is as the scene camera sees it.
format_version: 1
robot: ur5e
catalogue: tabletop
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
  left bin: {center: [0.56, -0.32], size: [0.22, 0.16], depth: 0.05, synonyms: [bin]}
  right bin: {center: [0.56, 0.32], size: [0.22, 0.16], depth: 0.05, synonyms: [bin]}
  tray: {center: [0.32, -0.32], size: [0.16, 0.16], depth: 0.02}
  cup: {center: [0.32, 0.32], size: [0.07, 0.07], depth: 0.04}
  mat: {kind: surface, center: [0.33, 0.0], size: [0.09, 0.36]}
  drawer:
    kind: drawer
    center: [0.86, 0.0]
    size: [0.16, 0.2]
    depth: 0.045
    floor: 0.1
    yaw: 3.1416
