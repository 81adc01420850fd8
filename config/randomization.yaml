# Each episode draws every value once, uniformly from its range. One number fixes a value, and a
# key that is left out keeps the plain simulation's. Metres, seconds, radians and kilograms.
format_version: 1
seed: 0
ranges:
  # Things
  friction: [0.4, 1.6]  # times the scene's sliding friction, that of the fingers too
  restitution: [0.0, 0.2]  # of loose things
  mass: [0.85, 1.15]  # times each loose thing's
  # The arm
  servo_gain: [0.7, 1.4]  # times the servos' stiffness
  damping: [0.7, 1.4]  # times the servos' damping
  joint_friction: [0.0, 0.3]  # N m, added to each joint's
  payload: 0.0  # weight on the hand that the controller does not know of
  delay: [0.0, 0.04]  # before the arm and the jaws act on a command
  # Looks
  light: [0.3, 2.0]  # times every light
  light_color: [0.0, 0.05]  # share by which each of red, green and blue may differ
  texture: [0.0, 0.5]  # share of a random pattern in the table, floor and walls
  tint: [0.0, 0.05]  # share by which each channel of each thing's colour may differ
  # Calibration. Directions are drawn too.
  camera_shift: 0.003  # between where each camera is and where it is said to be
  camera_turn: [0.0, 0.002]
  base_shift: 0.0  # a level error that all cameras share, as if the arm had been moved
  # Images
  noise: [0.0, 0.015]  # standard deviation, as a share of white
  blur: [0.0, 0.7]  # standard deviation in pixels
  exposure: [0.8, 1.2]  # times each pixel
  jpeg_quality: [60, 95]  # 100 leaves the image alone
  # depth_camera: 1.0  # times a real depth camera's faults, to which the next four add
  depth_offset: 0.0  # by which every camera reads too far
  depth_noise: [0.0, 0.001]  # standard deviation at 1 m; it grows with the square of distance
  depth_holes: [0.0, 0.05]  # share of the image, in patches
  flying_pixels: [0.0, 0.3]  # share of the pixels at a depth edge that float between its sides
  dropped_frames: [0.0, 0.1]  # share of images that never come
