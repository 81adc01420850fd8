"""The operator's page in a real browser, against skill_executor's servers and a toy robot_api."""

import json
import shutil
import socket
import time
from contextlib import closing
from http.client import HTTPConnection
from types import SimpleNamespace

import errands
import pytest
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from helpers import refused, wait_until
from std_srvs.srv import Trigger

from skill2real_ros.client import Client, ErrorCode, TaskError
from skill2real_ros.executor.executor import Executor
from skill2real_ros.ros.interfaces.operator import AWAITS, DIAGNOSTICS, QUESTION, STOPPED
from skill2real_ros.ros.session import open_node
from skill2real_ros.ros.visualization.page.board import Board
from skill2real_ros.ros.visualization.page.controls import Controls
from skill2real_ros.ros.visualization.page.server import serving
from skill2real_ros.ros.visualization.page.site import OperatorPage
from skill2real_ros.srv import Claim

NAMESPACE = "/operated"
MARKUP = "<img src=x onerror=document.title='run'>"
NO_SCENE = SimpleNamespace(state=lambda: {"poses": [], "cameras": []}, read=lambda _: None)


def ask(url, method, path, body=None, **headers):
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
        connection.request(method, path, body, headers)
        response = connection.getresponse()
        return response.status, response.headers, response.read()


@pytest.fixture(scope="module")
def toy_site():
    site = SimpleNamespace(heard=[], read={"state": {"secret": 1}}.get)
    site.commands = {"stop": site.heard.append}
    with serving(site, 0) as site.url:
        yield site


@pytest.mark.parametrize("method", ["GET", "POST"])
@pytest.mark.parametrize(
    ("host", "origin"),
    [
        ("", "http://other.example"),
        ("", "null"),
        ("", "http://127.0.0.1:1"),  # another program on this computer
        ("rebound.example", "http://rebound.example"),
        ("localhost.rebound.example:80", "http://localhost.rebound.example:80"),
    ],
)
def test_other_origins_and_host_names_can_neither_read_nor_command(toy_site, method, host, origin):
    headers = {"Origin": origin} | ({"Host": host} if host else {})
    path = "/state" if method == "GET" else "/stop"
    status, _, content = ask(toy_site.url, method, path, "{}", **headers)
    assert status == 403 and b"secret" not in content and not toy_site.heard


def test_a_command_needs_its_own_origin_a_post_and_an_object(toy_site):
    url, own = toy_site.url, {"Origin": toy_site.url}
    assert ask(url, "POST", "/stop", "{}")[0] == 403
    assert ask(url, "GET", "/stop", **own)[0] == 404
    for body in ("", "[]", "{", b"\xff", "[" * 5000):
        assert ask(url, "POST", "/stop", body, **own)[0] == 409
    assert ask(url, "POST", "/stop", **own, **{"Content-Length": "999999"})[0] == 409
    assert not toy_site.heard
    tunnel = {"Host": "localhost:9000", "Origin": "http://localhost:9000"}
    assert ask(url, "POST", "/stop", "{}", **tunnel)[0] == 200 and toy_site.heard.pop() == {}
    assert "frame-ancestors 'none'" in ask(url, "GET", "/")[1]["Content-Security-Policy"]


def test_a_page_that_only_watches_takes_no_command_and_a_taken_port_is_passed_over():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with serving(SimpleNamespace(commands={}), port) as url:
            status, _, content = ask(url, "POST", "/stop", "{}", Origin=url)
    assert status == 403 and "--control" in json.loads(content)["error"]
    assert int(url.rpartition(":")[2]) > port


class RobotApi:
    """Its buttons and its reports."""

    def __init__(self, node):
        self.report, self.awaited, self.pressed = "ready", "", []
        node.create_service(Claim, "robot/claim", lambda _, response: response)
        for name in ("stop", "resume", "confirm"):
            node.create_service(Trigger, f"robot/{name}", lambda *_, n=name: self._press(n))
        self._reports = node.create_publisher(DiagnosticArray, DIAGNOSTICS, 1)
        node.create_timer(0.1, self._send)

    def _press(self, name):
        self.pressed.append(name)
        self.report = {"stop": f"{STOPPED}on request", "resume": "ready"}.get(name, self.report)
        return Trigger.Response(success=True)

    def _send(self):
        if self.report:
            status = DiagnosticStatus(name="robot_api", message=self.report)
            status.values = [KeyValue(key=QUESTION, value=self.awaited)]
            self._reports.publish(DiagnosticArray(status=[status]))


@pytest.fixture(scope="module")
def cell():
    if not shutil.which("chromium"):
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    robot = errands.table()
    home = robot.home
    robot.home = lambda *arguments: time.sleep(0.05) or home(*arguments)
    with (
        Executor(errands.MEMORY) as executor,
        errands.serving(NAMESPACE, executor, robot),
        open_node("robot_api", NAMESPACE) as node,
        Client(NAMESPACE) as client,
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
    ):
        api, board = RobotApi(node), Board(node)
        commands = Controls(client, board).commands
        with serving(OperatorPage("toy", NO_SCENE, board, commands), 0) as url:
            page = browser.new_page()
            page.set_default_timeout(60_000)
            page.goto(url)
            yield SimpleNamespace(
                page=page, api=api, robot=robot, client=client, board=board, commands=commands
            )


@pytest.fixture
def page(cell, monkeypatch):
    errands.use_reader(monkeypatch)
    cell.robot.jaw_width, cell.api.report, cell.api.pressed = 0.08, "ready", []
    cell.board.entry = None
    cell.page.wait_for_selector("#none")
    return cell.page


def shows(page, selector, text):
    page.locator(selector, has_text=text).first.wait_for()
    return True


def give(page, text, button="#run"):
    page.fill("#text", text)
    page.click(button)


@pytest.mark.slow
def test_a_plan_is_asked_about_and_shown_and_moves_nothing_until_it_is_run(cell, page):
    give(page, "pinch it and hide the ketchup", "#plan")
    page.click("#candidates button:has-text('cream cheese')")
    assert shows(page, "#verdict", "ready") and cell.robot.jaw_width == 0.08
    page.click("#accept")
    assert shows(page, "#verdict", "unsure")
    assert page.locator("#goals .badge").all_inner_texts() == ["done", "unsure"]
    assert shows(page, "#goals", "it is behind the hand")


@pytest.mark.slow
def test_typed_text_stays_text_and_a_question_takes_a_typed_answer(page):
    give(page, MARKUP)
    assert shows(page, "#prompt", "Your answer") and page.inner_text("#instruction") == MARKUP
    give(page, "pinch the ketchup")
    assert shows(page, "#verdict", "done")
    assert not page.locator("main img").count() and page.title() != "run"
    give(page, " ")
    assert shows(page, "#error", "type an instruction")


@pytest.mark.slow
def test_stop_resume_and_cancel_work_while_a_task_runs(cell, page):
    give(page, "stir the ketchup")
    assert shows(page, "#goals .steps .now", "squeeze") and page.is_disabled("#run")
    with refused(ErrorCode.BUSY):
        cell.commands["run"]({"text": "pinch the ketchup"})
    page.click("#stop")
    page.click("#resume")
    page.click("#cancel")
    assert shows(page, "#verdict", "failed")
    assert list(dict.fromkeys(cell.api.pressed)) == ["stop", "resume"]


@pytest.mark.slow
def test_what_remains_of_a_cancelled_task_is_taken_up_without_what_is_done(page):
    give(page, "pinch the cream cheese and stir the ketchup")
    assert shows(page, "#goals .now", "ketchup endless")
    page.click("#cancel")
    page.click("#finish")
    assert shows(page, "#kind", "The rest") and shows(page, "#goals .now", "ketchup endless")
    assert "cream cheese" not in page.inner_text("#goals")
    page.click("#cancel")
    assert shows(page, "#verdict", "failed")


@pytest.mark.slow
def test_confirm_lets_go_only_the_motion_that_was_shown_and_only_once(cell, page):
    cell.api.awaited, cell.api.report = "1", AWAITS + MARKUP
    page.click("#confirm")
    wait_until(lambda: cell.api.pressed)
    assert page.inner_text("#detail") == MARKUP
    for now in ("1", "2"):
        cell.api.awaited = now
        wait_until(lambda now=now: cell.board.awaited == now)
        with refused(ErrorCode.INVALID_ARGUMENT, "no longer waiting"):
            cell.commands["confirm"]({"awaited": "1"})
    assert cell.api.pressed == ["confirm"]


@pytest.mark.slow
def test_another_clients_task_is_followed_to_its_verdicts(cell, page):
    task = cell.client.start("stir the ketchup")
    assert shows(page, "#kind", "another client") and shows(page, "#goals .now", "ketchup endless")
    task.cancel()
    with pytest.raises(TaskError) as ended:
        task.result()
    assert shows(page, "#verdict", "failed") and shows(page, "#instruction", "stir the ketchup")
    assert page.inner_text("#message") == ended.value.outcome.message


@pytest.mark.slow
def test_a_silent_robot_and_a_lost_connection_are_plain_and_both_heal(cell, page):
    cell.api.report = ""
    assert shows(page, "#state", "does not answer") and page.is_disabled("#run")
    cell.api.report = "ready"
    page.context.set_offline(True)
    assert shows(page, "#state", "Connection lost")
    page.click("#stop")
    assert shows(page, "#error", "may NOT have stopped")
    page.context.set_offline(False)
    assert shows(page, "#state", "Ready")
