"""One session of the real MCP client with `skill2real mcp`, on real episodes."""

import base64
import json
import os
import select
import subprocess
import sys

import psutil
import pytest
from helpers import BASKET, COMMAND, all_gone, wait_until

from skill2real_ros.memory.memory import Memory
from skill2real_ros.memory.store import load_memory, save_memory

mcp = pytest.importorskip("mcp", reason="needs the mcp extra")
anyio = pytest.importorskip("anyio", reason="needs the mcp extra")

RUN_TASK = "brain/run_task.py"
HEAD = "def run_task(instruction: str) -> None:\n    "
BAD_CANDIDATES = {
    "time limit": "while True:\n        pass",
    "memory limit": "kept = []\n    while True:\n        kept.append(str(len(kept)) * 1000000)",
    "may not use open": "open('notes.txt')",
    "teleport": "robot.teleport()",
}


class Session:
    def __init__(self, client):
        self.client = client

    async def content(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content
        return result.content

    async def answer(self, tool, **arguments):
        return json.loads((await self.content(tool, **arguments))[0].text)

    async def refusal(self, tool, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error
        return result.content[0].text


def workers():
    family = psutil.Process().children(recursive=True)
    servers = [p for p in family if p.status() != psutil.STATUS_ZOMBIE and "mcp" in p.cmdline()]
    return [p for p in servers[0].children() if "spawn_main" in " ".join(p.cmdline())]


@pytest.mark.end_to_end
def test_an_agent_improves_a_memory(tmp_path):
    good = load_memory("starter").files
    folder = tmp_path / "mine"
    idle = HEAD + "robot.state()\n    fail('no idea')\n"
    save_memory(Memory({**good, RUN_TASK: idle}).fork("test"), folder)
    arguments = [*COMMAND[1:], "mcp", str(folder), "--tasks", "46", "--workers", "1"]
    server = mcp.StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    noise = []

    async def listen(message):
        if isinstance(message, Exception):  # a line that was not protocol
            noise.append(message)

    async def converse():
        async with mcp.Client(server, read_timeout_seconds=300, message_handler=listen) as client:
            session = Session(client)
            based_on = await read(session, idle)
            await attempt(session)
            warm = workers()
            proposal = {"based_on": based_on, "summary": "try", "tasks": [BASKET]}
            await give_bad_input(session, proposal, tmp_path)
            await propose_bad_candidates(session, proposal)
            await cancel(session, proposal, folder)
            await admit_and_roll_back(session, proposal, good[RUN_TASK], folder)
            assert workers() == warm and len(warm) == 1
            warm[0].kill()
            assert "worker died" in await session.refusal("attempt", tasks=[BASKET], states=[0])
            await attempt(session)
            return workers()

    left = anyio.run(converse)
    wait_until(lambda: all_gone(left), 20)
    assert not noise
    events = [record.event for record in load_memory(folder).records]
    assert events == ["fork", *["reject"] * (len(BAD_CANDIDATES) + 1), "admit", "rollback"]


async def read(session, code):
    names = {tool.name for tool in (await session.client.list_tools()).tools}
    assert names == {"read_api", "read_memory", "list_tasks", "attempt", "propose", "rollback"}
    assert "def move_to(" in (await session.content("read_api"))[0].text
    assert "alphabet soup" in (await session.answer("list_tasks"))[BASKET]
    memory = await session.answer("read_memory", entries=["run_task"])
    assert memory["files"][RUN_TASK] == code and len(memory["files"]) == 2
    return memory["memory_sha256"]


async def attempt(session):
    content = await session.content("attempt", tasks=[BASKET], states=[0])
    counts = json.loads(content[0].text)
    assert (counts["episodes"], counts["successes"], counts["causes"][0]["count"]) == (1, 0, 1)
    assert "no idea" in content[1].text and "run_task: state()" in content[1].text
    images = [block for block in content if block.type == "image"]
    assert images and base64.b64decode(images[0].data).startswith(b"\xff\xd8")
    text = " ".join(block.text for block in content if block.type == "text")
    assert "alphabet_soup_1" not in text and "contain_region" not in text


async def give_bad_input(session, proposal, tmp_path):
    change = {"files": {RUN_TASK: HEAD + "pass\n"}}
    for reason, tool, arguments in [
        ("0-19", "attempt", {"tasks": [BASKET], "states": [20]}),
        ("no task", "attempt", {"tasks": [str(tmp_path / "mine/manifest.json")]}),
        ("valid list", "attempt", {"tasks": 46}),
        ("run_task.py:1", "attempt", {"tasks": [BASKET], "files": {RUN_TASK: "def ("}}),
        ("no skill", "read_memory", {"entries": ["../manifest.json"]}),
        ("never had", "propose", proposal | change | {"based_on": "0" * 64}),
        ("limit", "propose", proposal | {"files": {RUN_TASK: "#" * 200_000}}),
        ("no admitted change", "rollback", {}),
    ]:
        assert reason in await session.refusal(tool, **arguments)
    stray = await session.answer("propose", **proposal, files={"../stray.py": "x = 1"})
    assert "entry names" in stray["reason"] and not list(tmp_path.rglob("stray.py"))


async def propose_bad_candidates(session, proposal):
    for reason, body in BAD_CANDIDATES.items():
        files = {RUN_TASK: f"{HEAD}{body}\n"}
        decision = await session.answer("propose", **proposal, files=files, max_pairs=1)
        assert not decision["admitted"] and reason in decision["reason"]


async def cancel(session, proposal, folder):
    """At its first sign of progress. The next call shows that the memory and workers are free."""
    ledger = load_memory(folder).ledger
    with anyio.CancelScope() as scope:

        async def on_progress(*_):
            scope.cancel()

        arguments = proposal | {"files": {RUN_TASK: HEAD + "pass\n"}, "kind": "refactor"}
        await session.client.call_tool("propose", arguments, progress_callback=on_progress)
    assert scope.cancelled_caught and load_memory(folder).ledger == ledger


async def admit_and_roll_back(session, proposal, code, folder):
    decision = await session.answer("propose", **proposal, files={RUN_TASK: code}, max_pairs=7)
    assert decision["admitted"], decision
    assert load_memory(folder).files[RUN_TASK] == code
    stale = await session.refusal("propose", **proposal, files={RUN_TASK: HEAD + "pass\n"})
    assert "would overwrite" in stale
    assert (await session.answer("rollback"))["memory_sha256"] == proposal["based_on"]


def test_sigterm_ends_a_server_whose_client_is_still_there():
    command = [*COMMAND, "mcp", "default", "--tasks", "46"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        try:
            server.stdin.write(b'{"jsonrpc": "2.0", "id": 7, "method": "ping"}\n')
            server.stdin.flush()
            assert select.select([server.stdout], [], [], 120)[0]
            assert json.loads(server.stdout.readline())["id"] == 7
            server.terminate()
            server.wait(20)
            assert server.stdout.read() == b""
        finally:
            server.kill()
