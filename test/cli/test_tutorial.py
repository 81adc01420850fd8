import os
import re
import shlex
import signal
import subprocess
from contextlib import ExitStack

import pytest
import yaml
from helpers import COMMAND, ROOT, background, wait_until
from twin import PATIENT

from skill2real_ros.memory.store import load_memory


@pytest.mark.end_to_end
def test_the_tutorial_runs_as_it_is_written(tmp_path):
    text = (ROOT / "docs/tutorial.md").read_text()
    for name, content in re.findall(r"(?s)```yaml\n# (\S+)\n(.*?)```", text):
        patience = yaml.safe_dump({"watchdog": PATIENT}) * (name == "cell.yaml")
        (tmp_path / name).write_text(content + patience)
    for content, name in re.findall(r"(?s)```xml\n(<!-- (\S+) -->\n.*?)```", text):
        (tmp_path / name).write_text(content)
    where = {"cwd": tmp_path, "env": os.environ | {"ROS_DOMAIN_ID": "57"}}
    said = {}
    for block in re.findall(r"(?s)```sh\n(.*?)```", text):
        with ExitStack() as running:
            for line in block.replace("\\\n", " ").splitlines():
                command = [*COMMAND, *shlex.split(line.rstrip("&"))[1:]]
                if line.endswith("&"):
                    log = tmp_path / "twin.log"
                    twin = running.enter_context(background(command, log, **where))
                    running.callback(twin.wait, 60)
                    running.callback(twin.send_signal, signal.SIGINT)
                    wait_until(lambda log=log: "ready:" in log.read_text())
                    continue
                done = subprocess.run(command, capture_output=True, text=True, timeout=300, **where)
                name = command[len(COMMAND)]
                status = 1 if name == "run" else 0  # it leaves the untaught knob
                assert done.returncode == status, done.stdout + done.stderr
                said[name] = said.get(name, "") + done.stdout

    verdicts = re.sub(r"\(.*?\)", "(...)", said["run"]).splitlines()
    assert set(re.search(r"(?s)```text\n(.*?)```", text)[1].splitlines()) <= set(verdicts), verdicts
    size = re.search(r"taught knob: (\d+) x (\d+) x (\d+) mm", said["teach"]).groups()
    assert list(map(int, size)) == pytest.approx([40, 40, 20], abs=3)
    assert "1 of 1 succeeded" in said["eval"] and "0 of 1 succeeded" in said["attempt"]
    assert "2 of 2 succeeded" in said["eval"]
    assert "slide_the_hatch_open" in load_memory(tmp_path / "invented/memory").entries
    assert load_memory(tmp_path / "learned/memory").sha256 == load_memory("default").sha256
