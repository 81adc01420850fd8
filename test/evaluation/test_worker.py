"""A worker process, however its calls end."""

import os
from concurrent.futures import BrokenExecutor
from contextlib import closing

import psutil
import pytest
from helpers import all_gone, refused, wait_until

from skill2real_ros.core.checks import check_range
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.runners.worker import Worker


@pytest.mark.slow
def test_one_process_gives_results_and_errors_and_ends_with_the_worker():
    with closing(Worker()) as worker:
        process = psutil.Process(worker.submit(os.getpid).result(60))
        with refused(ErrorCode.INVALID_ARGUMENT, "speed"):
            worker.submit(check_range, "speed", 2.0, 0.0, 1.0).result(60)
        with pytest.raises(ValueError, match="In a worker"):
            worker.submit(int, "two").result(60)
        assert worker.submit(os.getpid).result(60) == process.pid != os.getpid()
    assert all_gone([process])


@pytest.mark.slow
def test_a_worker_that_dies_in_the_middle_of_a_result_is_not_waited_for():
    with closing(Worker()) as worker:
        process = psutil.Process(worker.submit(os.getpid).result(60))
        before = psutil.Process().io_counters().read_chars
        large = worker.submit(bytes, 400_000_000)
        while psutil.Process().io_counters().read_chars < before + 1_000_000:
            assert not large.done()
        process.kill()
        for call in (large, worker.submit(os.getpid)):
            with pytest.raises(BrokenExecutor):
                call.result(60)
    wait_until(lambda: all_gone([process]), 10)
