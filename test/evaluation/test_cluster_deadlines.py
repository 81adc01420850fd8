"""How episodes are dealt to a cluster, with a stand-in for Ray whose clock is its own."""

from types import SimpleNamespace

import pytest
from helpers import refused

from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.evaluation.episode import Episode, Job
from skill2real_ros.evaluation.runners.local import EPISODE_DEADLINE
from skill2real_ros.memory.memory import Memory

ray = pytest.importorskip("ray", reason="the ray extra is not installed")
JOBS = [Job(Memory({}), Episode("scene", state)) for state in range(40)]


class Cluster:
    """Two workers. `fate` gives an episode's seconds, or None if its node dies."""

    exceptions = ray.exceptions

    def __init__(self, fate):
        self.fate, self.now, self.alive = fate, 0.0, 2
        self.played, self.streams = [], {}  # by stream, when its next episode ends

    def nodes(self):
        room = {"CPU": 1, "memory": 1e10}
        return [{"Alive": number < self.alive, "Resources": room} for number in range(2)]

    def submit(self, _cell, jobs, *_):
        assert len(self.streams) < self.alive, "it would spend its deadline in a queue"
        states = [job.episode.state for job in jobs]

        def play():
            for state, following in zip(states, [*states[1:], None], strict=True):
                del self.streams[stream]
                if self.fate(state) is None:
                    self.alive = 1
                    yield ray.exceptions.WorkerCrashedError()
                self.played.append(state)
                if following is not None:
                    self.streams[stream] = self.now + (self.fate(following) or 0)
                yield state

        self.streams[stream := play()] = self.now + (self.fate(states[0]) or 0)
        return stream

    def wait(self, streams, timeout):
        first = min(streams, key=self.streams.get)
        self.now = max(self.now, min(self.now + timeout, self.streams[first]))
        return [first] * (self.now >= self.streams[first]), []

    def get(self, value, timeout):
        if isinstance(value, Exception):
            raise value
        return value

    def remote(self, **_):
        return lambda _: SimpleNamespace(remote=self.submit)

    def init(self, *_, **__):
        pass

    cancel = init


@pytest.fixture
def run(monkeypatch, cell):
    from skill2real_ros.evaluation.runners import cluster

    def run(fake):
        monkeypatch.setattr(cluster, "ray", fake)
        monkeypatch.setattr(cluster, "time", SimpleNamespace(monotonic=lambda: fake.now))
        monkeypatch.setattr(cluster, "_require_listening", lambda _: None)
        monkeypatch.setattr(cluster, "_versions", lambda *_: {})
        return list(cluster.RayBench(cell, "").run(JOBS))

    return run


def test_each_episode_of_a_batch_has_a_whole_deadline(run):
    assert run(Cluster(lambda _: 0.9 * EPISODE_DEADLINE)) == list(range(40))


def test_an_episode_that_hangs_ends_the_run_at_its_own_deadline(run):
    fake = Cluster(lambda state: 1e9 if state == 2 else 100)
    with refused(ErrorCode.UNAVAILABLE, "did not end within"):
        run(fake)
    assert fake.now == pytest.approx(200 + EPISODE_DEADLINE, abs=10)


def test_a_dead_nodes_episodes_go_first_and_those_it_finished_are_not_repeated(run):
    fake = Cluster(lambda state: None if state == 7 and fake.alive == 2 else 500)
    assert run(fake) == list(range(40))
    assert sorted(fake.played) == list(range(40)) and fake.played.index(7) < fake.played.index(10)


def test_an_episode_that_kills_every_worker_is_given_up(run):
    with refused(ErrorCode.UNAVAILABLE, "lost an episode 5 times"):
        run(Cluster(lambda state: None if state == 7 else 1))
