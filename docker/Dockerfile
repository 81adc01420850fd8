# Official ROS 2 with MoveIt, RViz and the simulator. This image has not yet been built.
ARG ROS_DISTRO=jazzy
FROM ros:${ROS_DISTRO}
SHELL ["/bin/bash", "-c"]
WORKDIR /ws

COPY package.xml src/skill2real_ros/
RUN apt-get update && rosdep update --rosdistro "$ROS_DISTRO" \
    && rosdep install -y --from-paths src --ignore-src \
    && apt-get install -y --no-install-recommends \
        iproute2 libegl1 libgl1 libgl1-mesa-dri python3-venv \
    && rm -rf /var/lib/apt/lists/*

# The environment sees ROS's packages, whose compiled parts need NumPy 1. Pinocchio is ROS's.
COPY pyproject.toml src/skill2real_ros/
RUN python3 -m venv --system-site-packages /opt/venv && /opt/venv/bin/pip install uv \
    && echo pin | /opt/venv/bin/uv pip install --python /opt/venv/bin/python --excludes /dev/stdin \
        -r src/skill2real_ros/pyproject.toml --extra sim --extra view --extra transfer \
        "numpy<2" hypothesis pytest==8.3.5
# `ros2 launch` runs on the system's Python, and any user must find the recognition model.
ENV PATH=/opt/venv/bin:$PATH PYTHONPATH=/opt/venv/lib/python3.12/site-packages XDG_CACHE_HOME=/opt/cache

COPY . src/skill2real_ros
RUN source "/opt/ros/$ROS_DISTRO/setup.bash" && python -m colcon build --merge-install \
    && source install/setup.bash && skill2real doctor --fix && chmod -R a+rwX /opt/cache

ENTRYPOINT ["/bin/bash", "/ws/src/skill2real_ros/docker/entrypoint"]
CMD ["ros2", "launch", "skill2real_ros", "sim.launch.py"]
