# A real cell. Copy this file, and replace every value with your own: docs/how-to/hardware.md says how.
# Metres, radians, kilograms and newtons, in the arm's base frame.
format_version: 1
robot: ur5e  # or fr3, or the path of a profile
catalogue: empty  # then the folder that `skill2real teach` fills

# kinematics: my_ur5e_calibration.yaml  # from ur_calibration; without it a UR is millimetres off
# driver_arguments: {tool_device_name: /dev/ttyUSB0}  # for the vendor's launch file
# tool_offset: {xyz: [0.0, 0.0, 0.161], rpy: [0.0, 0.0, -1.5708]}  # if the fingers are not stock
# payload: 0.1  # mass on the wrist that is not already set on the pendant or in Desk
# home: [-0.3, -1.7, 1.7, -1.57, -1.57, -0.3]  # the tool points down, clear of the cameras

workspace:  # includes the table's surface, and not the robot's base
  low: [0.2, -0.4, -0.05]
  high: [0.8, 0.4, 0.6]
obstacles:
  table: {low: [0.15, -0.6, -0.04], high: [1.0, 0.6, -0.02]}  # 2 cm below its real surface
  camera_stand: {low: [0.95, -0.05, 0.0], high: [1.05, 0.05, 0.55]}
# places:
#   left bin: {center: [0.55, -0.3], size: [0.22, 0.16], depth: 0.05}
max_force: 120.0

cameras:  # one is enough; the first defines "left" and "front"
  scene:
    serial: ""  # needed if several are plugged in
    mount: {link: base_link, xyz: [1.0, 0.0, 0.6], rpy: [-2.4, 0.0, 1.5708]}
  # wrist:
  #   serial: "123456789012"
  #   mount: {link: tool0, xyz: [-0.032, -0.07, 0.045], rpy: [0.0, 0.0, 0.0]}
