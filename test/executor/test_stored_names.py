from helpers import memory_of

from skill2real_ros.executor.executor import Executor


def test_a_stored_memory_keeps_names_that_the_api_took_later():
    code = (
        "from dataclasses import dataclass\n\n@dataclass\nclass Purchase:\n    cost: int\n\n"
        "def report_fate() -> int:\n    return Purchase(3).cost\n"
    )
    with Executor(memory_of(report_fate=code)) as executor:
        assert executor.run_skill(None, "report_fate").value == 3
