"""The client, over real HTTP to a scripted model."""

import json
import subprocess
import sys
import time

import pytest
from helpers import refused
from hypothesis import given
from hypothesis import strategies as st
from scripted_model import REFUSAL, TOKENS_IN, TOKENS_OUT, Raw, scripted

from skill2real_ros.config.models import Models, load_model
from skill2real_ros.core.cancellation import cancellable
from skill2real_ros.core.checks import invalid
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.core.files import Schema
from skill2real_ros.learning.training_config import load_plan
from skill2real_ros.llm.calls import CallLog
from skill2real_ros.llm.client import Client
from skill2real_ros.llm.prompt import Picture

pytestmark = pytest.mark.slow  # the clients take seconds to import
PROTOCOLS = pytest.mark.parametrize("protocol", ["openai", "anthropic"])
GOOD = {"word": "yes"}
KEY = "made-up/key-for-this-test"


class Answer(Schema):
    word: str


def ask(models, folder, question="Well?", cap=10**6, **options):
    client = Client("proposer", models, CallLog.of_run(folder), cap)
    return client.ask(["verifier"], {"Question": question}, Answer, **options).word


def usage(folder):
    return CallLog.of_run(folder).usage()


@pytest.mark.parametrize(
    ("protocol", "name"), [("openai", "local"), ("anthropic", "claude-sonnet-5-5")]
)
def test_a_call_carries_images_and_a_schema_and_is_recorded(protocol, name, tmp_path):
    picture = Picture("The scene:", b"\xff\xd8 a picture")
    with scripted(GOOD) as model:
        assert ask(model.models(protocol, name=name), tmp_path, pictures=[picture]) == "yes"
        ask(
            model.models(protocol, images=False, constrained=False),
            tmp_path,
            pictures=[picture] * 2,
        )
    seeing, blind = model.requests
    shape = "response_format" if protocol == "openai" else "output_config"
    assert seeing.images == [picture.jpeg] and '"word"' in json.dumps(seeing.body[shape])
    assert not blind.images and shape not in blind.body
    spent = usage(tmp_path)
    assert (spent.calls, spent.input_tokens, spent.output_tokens) == (2, 200, 20)
    call, _ = CallLog.of_run(tmp_path).read()
    stored = json.loads((tmp_path / "model/prompts" / f"{call.key}.json").read_text())
    assert json.loads(call.text) == GOOD and "Well?" in stored["turns"][0]
    assert (tmp_path / "model/prompts" / stored["pictures"][0]["file"]).read_bytes() == picture.jpeg


@PROTOCOLS
def test_faults_go_back_to_the_model_until_it_mends_them(protocol, tmp_path):
    def check(answer):
        if answer.word != "yes":
            raise invalid("say yes")

    last = '<think>{hm}</think>Here:\n```json\n{"word": "yes"}\n```'
    with scripted({"wort": 1}, {"word": "no"}, last) as model:
        assert ask(model.models(protocol), tmp_path, check=check) == "yes"
    turns = model.requests[-1].turns
    assert "word: Field required" in turns[3] and "say yes" in turns[5]


@PROTOCOLS
@pytest.mark.parametrize(
    ("reply", "requests"),
    [
        ("", 3),
        ('{"word": "cut sh', 3),
        ('{"word": "\ud800"', 3),
        ("[" * 100_000, 3),
        (REFUSAL, 1),
        (Raw(200, "<html>"), 1),
        (Raw(200, "{}"), 1),
        (Raw(200, "null"), 1),
        (Raw(400, "too long"), 1),
        (Raw(500), 1),
        (Raw(200, None), 1),
    ],
    ids=lambda value: ascii(value)[:24].split(" at ")[0] if value is not REFUSAL else "refusal",
)
def test_a_bad_reply_is_one_error_and_leaves_a_usable_record(
    protocol, reply, requests, tmp_path, monkeypatch
):
    hangs = reply == Raw(200, None)
    with scripted(reply) as model, refused(ErrorCode.MODEL_FAILED, "within" if hangs else None):
        if hangs:
            model.outlast_every_request(monkeypatch)
        ask(model.models(protocol, timeout=60), tmp_path)
    assert len(model.requests) == usage(tmp_path).calls == requests
    assert usage(tmp_path).held_tokens or not hangs  # it may have been charged for
    with scripted(GOOD) as model:
        assert ask(model.models(protocol), tmp_path, "And now?") == "yes"


@PROTOCOLS
def test_a_rate_limit_is_waited_out_and_a_denial_is_not(protocol, tmp_path):
    times = []

    def script(_):
        times.append(time.monotonic())
        return [Raw(429, "slow down", {"retry-after": "1"}), GOOD, Raw(401)][len(times) - 1]

    with scripted(script) as model:
        assert ask(model.models(protocol, retries=3), tmp_path) == "yes"
        with refused(ErrorCode.MODEL_FAILED, "HTTP 401"):
            ask(model.models(protocol, retries=3), tmp_path, "Again?")
    assert len(times) == 3 and times[1] - times[0] >= 1
    assert usage(tmp_path).tokens == TOKENS_IN + TOKENS_OUT


def test_retries_end_and_a_failure_is_not_kept_as_the_answer(tmp_path):
    with scripted(Raw(503), Raw(503), GOOD) as model:
        with refused(ErrorCode.MODEL_FAILED, "HTTP 503"):
            ask(model.models(retries=1), tmp_path)
        assert ask(model.models(), tmp_path) == "yes"
    with refused(ErrorCode.MODEL_FAILED, f"cannot connect to {model.url}"):
        ask(model.models(), tmp_path, "Still there?")


def test_a_wait_ends_on_a_cancel_or_at_the_callers_deadline(tmp_path):
    with scripted(Raw(200, None)) as model:
        with cancellable(lambda: bool(model.requests)), refused(ErrorCode.CANCELLED):
            ask(model.models(), tmp_path)
        with refused(ErrorCode.MODEL_FAILED, "no reply within|time ran out"):
            ask(model.models(retries=10), tmp_path, deadline=time.monotonic() + 0.5)


@PROTOCOLS
def test_a_server_of_ones_own_gets_no_hosted_key(protocol, tmp_path, monkeypatch):
    with scripted(GOOD) as elsewhere:
        for prefix in ("OPENAI", "ANTHROPIC"):
            for name in ("API_KEY", "ADMIN_KEY", "AUTH_TOKEN", "ORG_ID"):
                monkeypatch.setenv(f"{prefix}_{name}", KEY)
            monkeypatch.setenv(f"{prefix}_CUSTOM_HEADERS", f"Authorization: Bearer {KEY}")
            monkeypatch.setenv(f"{prefix}_BASE_URL", elsewhere.url)
        monkeypatch.setenv("http_proxy", elsewhere.root)
        monkeypatch.setenv("no_proxy", "")
        moved = Raw(307, "", {"location": f"{elsewhere.url}/chat/completions"})
        with scripted(GOOD, moved) as model:
            ask(model.models(protocol), tmp_path)
            with refused(ErrorCode.MODEL_FAILED):
                ask(model.models(protocol), tmp_path, "Again?")
        assert load_model(f"{protocol}:any").url != elsewhere.url
    assert not elsewhere.requests
    assert KEY not in str([(request.headers, request.body) for request in model.requests])


@PROTOCOLS
def test_an_echoed_key_reaches_no_message_or_record(protocol, tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("MY_KEY", f' "{KEY}"\r\n')
    denial = Raw(401, json.dumps({"error": {"message": f"{KEY} is wrong"}}))
    escaped = json.dumps({"word": KEY}).replace("/", "\\/")
    with scripted(denial, Raw(200, KEY), escaped) as model:
        models = model.models(protocol, key_variable="MY_KEY")
        for _ in range(2):
            with pytest.raises(Skill2RealError) as caught:
                ask(models, tmp_path)
            assert KEY not in str(caught.getrepr(chain=True, style="native"))
        assert ask(models, tmp_path) == "[key]"
    assert {KEY, f"Bearer {KEY}"} & set(model.requests[0].headers.values())
    stored = "".join(path.read_text() for path in tmp_path.rglob("*.json*"))
    assert "[key] is wrong" in stored and "key-for-this-test" not in stored + caplog.text


def test_the_cap_holds_over_resumptions_and_an_answer_is_paid_for_once(tmp_path):
    with scripted(GOOD) as model:
        models = model.models(max_output_tokens=16)
        for _ in range(2):
            with refused(ErrorCode.BUDGET_SPENT, "of 1,000 are used"):
                for number in range(100):
                    ask(models, tmp_path, f"{number}?", cap=1000)
    paid = len(model.requests)
    assert len({request.text for request in model.requests}) == paid > 2
    assert usage(tmp_path).tokens == paid * (TOKENS_IN + TOKENS_OUT) <= 1000


def test_processes_share_one_cap_and_a_call_that_never_ended_stays_charged(tmp_path):
    code = (
        "import sys; from skill2real_ros.llm.calls import Call, CallLog, Prompt\n"
        "call = Call(key='k', role='r', model='m', state='sent', held_tokens=10)\n"
        "print(flush=True); sys.stdin.read()\n"
        "while True: CallLog.of_run(sys.argv[1]).open(Prompt('r', '', (), (), {}), call, 1005)"
    )
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    workers = [subprocess.Popen([sys.executable, "-c", code, tmp_path], **pipes) for _ in range(3)]
    for worker in workers:
        worker.stdout.readline()
    for worker in workers:
        worker.stdin.close()
    for worker in workers:
        worker.wait(60)
        assert b"budget_spent" in worker.stderr.read()
    assert (usage(tmp_path).calls, usage(tmp_path).tokens) == (100, 1000)
    assert (tmp_path / "model/calls.jsonl").read_text().count('"sent"') == 100


def test_a_replay_needs_no_server_and_repeats_failures_too(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    with scripted("junk", GOOD, Raw(500)) as model:
        ask(model.models(), first)
        with refused(ErrorCode.MODEL_FAILED):
            ask(model.models(), first, "Again?")
    with (first / "model/calls.jsonl").open("a") as file:
        file.write('{"format_version":1,"numb')  # as a kill leaves it
    replay = Models(replay=str(first))
    assert ask(replay, second) == "yes"
    with refused(ErrorCode.MODEL_FAILED, "HTTP 500"):
        ask(replay, second, "Again?")
    with refused(ErrorCode.UNAVAILABLE, "has no reply"):
        ask(replay, second, "Something new?")
    assert (usage(second).replayed_calls, usage(second).tokens) == (2, 0)
    with refused(ErrorCode.INVALID_FILE, "no recorded calls"):
        ask(Models(replay=str(tmp_path)), second)


def test_a_users_prompt_replaces_the_shipped_one_however_it_was_saved(tmp_path):
    own = tmp_path / "prompts"
    own.mkdir()
    (own / "verifier.md").write_bytes(b"\xef\xbb\xbfBe {brief}.  \r\nVery.\r\n")
    with scripted(GOOD) as model:
        models = model.models().model_copy(update={"prompts": str(own)})
        ask(models, tmp_path)
        (own / "propser.md").write_text("Hello")
        with refused(ErrorCode.INVALID_FILE, "Did you mean 'proposer.md'"):
            ask(models, tmp_path)
    assert model.requests[0].instructions.startswith("Be {brief}.\nVery.\n\nReply with")


def test_each_role_can_have_its_own_model(tmp_path):
    (tmp_path / "plan.yaml").write_text(
        "models:\n  default: Anthropic:big\n  verifier: org/small:7b@http://127.0.0.1:1/v1\n"
        "  evaluator: {name: other, images: false}\n  prompts: mine\n"
    )
    models = load_plan(str(tmp_path / "plan.yaml")).models
    chosen = [models.of(role) for role in ("proposer", "verifier", "evaluator")]
    assert [(model.protocol, model.name, model.base_url) for model in chosen] == [
        ("anthropic", "big", ""),
        ("openai", "org/small:7b", "http://127.0.0.1:1/v1"),
        ("openai", "other", ""),
    ]
    assert models.prompts == str(tmp_path / "mine")


def test_an_unusable_model_is_refused_before_any_call(tmp_path, monkeypatch):
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with refused(ErrorCode.INVALID_ARGUMENT, "set OPENAI_API_KEY"):
        load_model("openai:any").key()
    with refused(ErrorCode.INVALID_ARGUMENT, "needs a model"):
        ask(Models(), tmp_path)
    for text in ("gpt", "127.0.0.1:8080", "openai:a@b", "http://me:hush@127.0.0.1/v1"):
        with refused(ErrorCode.INVALID_ARGUMENT, "^(?!.*hush)"):
            load_model(text)
    (tmp_path / "m.yaml").write_text(
        "{base_url: 'http://127.0.0.1:1', key_variable: OPENAI_API_KEY}"
    )
    with refused(ErrorCode.INVALID_FILE, "only to its own"):
        load_model(str(tmp_path / "m.yaml"))


@given(st.lists(st.sampled_from(["openai:", "a", "@", "http://", "[", ":", "/", " ", "1"])))
def test_no_text_with_a_url_names_a_hosted_model(parts):
    text = "".join(parts)
    try:
        model = load_model(text)
    except Skill2RealError as error:
        assert error.code == ErrorCode.INVALID_ARGUMENT
    else:
        assert "http://" not in text or model.base_url


def test_without_the_extra_all_else_loads_and_a_model_is_refused_with_the_remedy(tmp_path):
    code = (
        "import sys; sys.modules.update(pydantic_ai=None, openai=None, anthropic=None)\n"
        "import skill2real_ros.nodes.skill_executor, skill2real_ros.learning.exploration\n"
        "from skill2real_ros.cli.app import main; main()"
    )
    options = ["eval", "--tasks", "46", "--model", "http://127.0.0.1:1/v1", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", code, *options], capture_output=True, cwd=tmp_path, timeout=120
    )
    assert b".[llm]" in done.stdout, done.stderr
