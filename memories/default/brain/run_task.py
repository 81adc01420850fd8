from skill2real_ros.skill import carry_out


def run_task(instruction: str) -> None:
    carry_out(instruction)
