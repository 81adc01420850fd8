# A UR5e in a machine shop. Left is as the scene camera sees it.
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
  tote: {center: [0.57, -0.32], size: [0.28, 0.2], depth: 0.08}
  bin: {center: [0.57, 0.32], size: [0.28, 0.2], depth: 0.06, synonyms: [output bin]}
  left tray: {center: [0.31, -0.34], size: [0.16, 0.18], depth: 0.02, synonyms: [tray]}
  right tray: {center: [0.31, 0.34], size: [0.16, 0.18], depth: 0.02, synonyms: [tray]}
  kit tray:
    center: [0.32, -0.11]
    size: [0.14, 0.19]
    depth: 0.01
    synonyms: [kit]
    pockets:  # each is 1 mm larger than its part
      - {at: [-0.035, -0.065], size: [0.049, 0.017]}
      - {at: [0.035, -0.065], size: [0.049, 0.017]}
      - {at: [-0.035, -0.005], size: [0.035, 0.025]}
      - {at: [0.035, -0.005], diameter: 0.031}
      - {at: [-0.035, 0.06], size: [0.043, 0.027]}
      - {at: [0.035, 0.06], diameter: 0.041}
  pallet:
    kind: surface
    center: [0.32, 0.11]
    size: [0.15, 0.18]
    floor: 0.01
    grid: {rows: 3, columns: 4, layers: 2}
