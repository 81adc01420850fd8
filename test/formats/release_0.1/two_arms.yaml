format_version: 1
robot: fr3.yaml
arm: left
second_arm:
  name: right
  robot: fr3.yaml
  base: {xyz: [1.12, 0.0, 0.0], rpy: [0.0, 0.0, 3.141593]}
  wrench: false
catalogue: empty
workspace: {low: [0.22, -0.4, -0.16], high: [0.9, 0.4, 0.7]}
max_force: 120.0
cameras:
  scene: {model: camera.yaml}
vision: {detector: google/owlvit-base-patch32, masks: facebook/sam2.1-hiera-tiny, cameras: [scene], min_score: 0.2}
