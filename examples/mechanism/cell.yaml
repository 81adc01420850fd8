# A UR5e at a bare table.
format_version: 1
robot: ur5e
catalogue: taught
workspace: {low: [0.2, -0.55, -0.05], high: [1.15, 0.55, 0.7]}
max_force: 120
cameras:
  scene:
    mount: {link: base_link, xyz: [0.25, -0.65, 0.7], rpy: [-2.3, 0.0, -0.52]}
  overhead:
    mount: {link: base_link, xyz: [0.8, 0.0, 0.95], rpy: [-2.9, 0.0, 1.5708]}
