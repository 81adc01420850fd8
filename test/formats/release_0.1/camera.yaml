# A RealSense D400 camera under realsense2_camera.
format_version: 1
color_topic: cameras/{name}/color/image_raw
depth_topic: cameras/{name}/aligned_depth_to_color/image_raw
info_topic: cameras/{name}/color/camera_info
housing: [0.1, 0.03, 0.03]  # a D435 or D415, whose colour lens is at one end
housing_center: [0.032, 0.0, -0.01]
driver:
  launch: package://realsense2_camera/launch/rs_launch.py
  arguments:
    camera_namespace: cameras
    camera_name: "{name}"
    serial_no: "_{serial}"  # the underscore keeps it from being read as a number
    align_depth.enable: "true"
    enable_sync: "true"
    rgb_camera.color_profile: 640,480,15
    depth_module.depth_profile: 640,480,15
