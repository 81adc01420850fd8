"""Files that are written whole, or line by line."""

from concurrent.futures import ThreadPoolExecutor

from skill2real_ros.core.journal import Journal
from skill2real_ros.core.outputs import write_whole
from skill2real_ros.learning.run_folder import CurvePoint


def test_writers_of_one_file_take_turns(tmp_path):
    def write(number):
        write_whole(tmp_path / "page", bytes([number]) * 100_000)
        return len(set((tmp_path / "page").read_bytes()))

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(write, range(24))) == {1}
    assert [path.name for path in tmp_path.iterdir()] == ["page"]


def test_a_journal_keeps_a_line_that_lacks_only_its_newline(tmp_path):
    point = CurvePoint(rounds=0, memory_sha256="", episodes=0, results=[])
    (tmp_path / "curve").write_text(point.model_dump_json())
    journal = Journal(CurvePoint, tmp_path / "curve")
    journal.append(point)
    assert journal.read() == [point, point]
