"""Which motion a confirm or a stop is for."""

from helpers import refused, wait_until
from twin import in_thread

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.motion.interlock import Caution, Interlock, Moment


def test_a_confirm_is_for_the_motion_that_waited_when_it_was_sent():
    interlock = Interlock(Caution(mode="confirm"))
    first = in_thread(interlock.approve, "first")
    wait_until(lambda: interlock.question)
    sent = Moment().sent
    assert [interlock.confirm(), interlock.confirm()] == ["first", ""]
    first.result(10)
    second = in_thread(interlock.approve, "second")
    wait_until(lambda: interlock.question)
    assert not interlock.confirm(Moment(sent=sent))
    assert interlock.confirm() == "second"
    second.result(10)


def test_a_motion_that_waits_for_a_confirm_ends_at_a_stop_however_brief():
    interlock = Interlock(Caution(mode="confirm"))

    def move():
        with interlock.until_stopped():
            interlock.approve("move")

    motion = in_thread(move)
    wait_until(lambda: interlock.question)
    interlock.stop()
    interlock.resume()
    interlock.confirm()
    with refused(ErrorCode.STOPPED):
        motion.result(10)


def test_a_sender_whose_clock_is_behind_is_doubted_only_for_a_while():
    stop = Moment()
    assert not Moment(sent=1).follows(stop)
    assert Moment(sent=1, arrived=stop.arrived + 10).follows(stop)
