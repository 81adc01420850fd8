format_version: 1
robot: ur5e.yaml
catalogue: parts
residual: residual.yaml
home: [-0.2, -1.6, 1.6, -1.57, -1.57, -0.3]
tool_offset: {xyz: [0.0, 0.0, 0.18], rpy: [0.0, 0.0, -1.5708]}
payload: 0.1
driver_arguments: {tool_device_name: /dev/ttyUSB1, headless_mode: true, tool_voltage: 24}
workspace: {low: [0.2, -0.48, -0.05], high: [0.98, 0.48, 0.6]}
table: -0.01
obstacles:
  stand: {low: [0.95, -0.05, 0.0], high: [1.05, 0.05, 0.55]}
max_force: 90.0
watchdog: {sensors: 0.3, cameras: 2.5, nodes: 0.75}
cameras:
  scene:
    model: camera.yaml
    serial: "012345"
    mount: {link: base_link, xyz: [1.1, 0.0, 0.7], rpy: [-2.45, 0.0, 1.5708], uncertainty: [0.001, 0.002]}
  wrist:
    model: camera.yaml
    serial: "678901"
    color_topic: hand/image
    mount: {link: tool0, xyz: [-0.032, -0.07, 0.045], rpy: [0.0, 0.0, 0.0]}
places:
  left bin: {center: [0.56, -0.32], size: [0.22, 0.16], depth: 0.05, wall: 0.005, synonyms: [bin]}
  mat: {kind: surface, center: [0.33, 0.0], size: [0.09, 0.36]}
  drawer: {kind: drawer, center: [0.86, 0.0], size: [0.16, 0.2], depth: 0.045, floor: 0.1, yaw: 3.1416}
