# From this folder: `docker compose run --rm test`, or `docker compose up twin`. Not yet run.
x-image: &image
  image: skill2real_ros
  build: {context: .., dockerfile: docker/Dockerfile}
  init: true
  shm_size: 1gb  # images travel through shared memory

x-screen: &screen
  environment: [DISPLAY]
  volumes: [/tmp/.X11-unix:/tmp/.X11-unix]

services:
  test:
    <<: *image
    network_mode: none
    command: >
      bash -c "python -m colcon test --merge-install --event-handlers console_direct+
      && python -m colcon test-result"
  twin:
    <<: [*image, *screen]
    network_mode: none
    command: ros2 launch skill2real_ros twin.launch.py robot:=ur5e rviz:=true
  hardware:  # attaches to drivers that run on the host
    <<: [*image, *screen]
    profiles: [hardware]
    network_mode: host
    # Shared memory reaches the drivers only if both sides are the same user.
    ipc: host
    user: "${USER_ID:-1000}:${GROUP_ID:-1000}"
    environment:
      DISPLAY:
      ROS_DOMAIN_ID:
      HOME: /tmp
      DRIVERS: "${DRIVERS:-/opt/drivers}"
    volumes:
      - /tmp/.X11-unix:/tmp/.X11-unix
      - "${CELL_FOLDER:-.}:/cell:ro"
      # The workspace that the drivers were built in, for its meshes and franka_msgs.
      - "${DRIVERS:-.}:${DRIVERS:-/opt/drivers}:ro"
    command: ros2 launch skill2real_ros hardware.launch.py cell:=/cell/cell.yaml rviz:=true
