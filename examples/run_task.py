"""Send an instruction and print each step: run_task.py "INSTRUCTION" [CANCEL_AFTER_SECONDS]"""

import sys

import rclpy
from rclpy.action import ActionClient

from skill2real_ros.action import RunTask

rclpy.init()
node = rclpy.create_node("my_node")
client = ActionClient(node, RunTask, "skills/run_task")
if not client.wait_for_server(timeout_sec=60):
    sys.exit("Start the stack first: skill2real up sim")

sent = client.send_goal_async(
    RunTask.Goal(instruction=sys.argv[1]),
    feedback_callback=lambda message: print(
        message.feedback.step.call, message.feedback.step.result
    ),
)
rclpy.spin_until_future_complete(node, sent, timeout_sec=10)
goal = sent.result()
done = goal.get_result_async()
rclpy.spin_until_future_complete(
    node, done, timeout_sec=float(sys.argv[2]) if sys.argv[2:] else 600
)
if not done.done():
    goal.cancel_goal_async()
    rclpy.spin_until_future_complete(node, done, timeout_sec=30)
result = done.result().result
print(result.error_msg or "done")
sys.exit(1 if result.error_code else 0)
