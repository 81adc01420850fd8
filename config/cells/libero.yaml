# The simulated cell, the same in every LIBERO scene.
format_version: 1
robot: panda
catalogue: libero
home: [0.0, -0.161, 0.0, -2.4446, 0.0, 2.2268, 0.7854]
workspace:
  low: [0.17, -0.5, -0.08]
  high: [0.98, 0.5, 0.7]
max_force: 120.0
cameras:
  scene:
    color_topic: cameras/scene/color/image_raw
    depth_topic: cameras/scene/aligned_depth_to_color/image_raw
    info_topic: cameras/scene/color/camera_info
  overhead:
    color_topic: cameras/overhead/color/image_raw
    depth_topic: cameras/overhead/aligned_depth_to_color/image_raw
    info_topic: cameras/overhead/color/camera_info
  wrist:
    color_topic: cameras/wrist/color/image_raw
    depth_topic: cameras/wrist/aligned_depth_to_color/image_raw
    info_topic: cameras/wrist/color/camera_info
