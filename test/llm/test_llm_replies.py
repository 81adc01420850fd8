"""Replies as model servers send them."""

import json

import pytest
from helpers import refused
from hypothesis import given
from hypothesis import strategies as st
from scripted_model import Raw, scripted
from test_llm import PROTOCOLS, Answer, ask, usage

from skill2real_ros.config.models import Models
from skill2real_ros.core.errors import ErrorCode
from skill2real_ros.llm.reading import read_reply

YES, DRAFT = '{"word": "yes"}', '{"word": "draft"}'
THOUGHT = f'They want {{"word": ...}}, or "{{". Perhaps {DRAFT}? No.\n'


def chat(message, finish="stop", **more):
    choice = {"index": 0, "finish_reason": finish, "message": {"role": "assistant"} | message}
    body = {"id": "1", "object": "chat.completion", "created": 1, "model": "m", "choices": [choice]}
    return Raw(200, json.dumps(body | more))


def blocks(*content, stop="end_turn", **more):
    body = {"id": "1", "type": "message", "role": "assistant", "model": "m", "stop_reason": stop}
    return Raw(200, json.dumps(body | {"content": content} | more))


def text(words):
    return {"type": "text", "text": words}


@given(
    st.sampled_from(
        [
            "",
            f"<think>{THOUGHT}</think>",
            f"{THOUGHT}</think>\n\n",
            f"<think>\n{THOUGHT}",
            f"Well. <thinking>{THOUGHT}</thinking><thinking>{DRAFT}</thinking>",
            f"[THINK]{THOUGHT}[/THINK]",
            f"<|channel|>analysis<|message|>{THOUGHT}<|end|><|channel|>final<|message|>",
        ]
    ),
    st.sampled_from(["", "Here is {your} answer:\n", '\ufeffAs in {"a": 1}, or {"b":\n']),
    st.sampled_from(["{}", "```json\n{}\n```\n", "```\r\n{}\r\n```"]),
    st.sampled_from(["", "\nI hope {that} helps :-}"]),
    st.sampled_from(["yes", "</think>", "<think>", '} ``` {"word": "no"}']) | st.text(),
)
def test_the_answer_is_read_whatever_surrounds_it(thought, before, fence, after, word):
    unclosed = thought.endswith(THOUGHT)
    before = before.replace(' {"b":', "") if unclosed else before
    reply = thought + before + fence.format(json.dumps({"word": word})) + after * (not unclosed)
    assert read_reply(reply, Answer).word == word


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (f"<think>{THOUGHT}", "no JSON"),
        (f"{THOUGHT}</think>I cannot say.", "no JSON"),
        (f"Either {YES} or {DRAFT}", "2 different answers"),
        ('{"' * 200_000, "over 2,000"),
    ],
    ids=range(4),
)
def test_a_draft_or_a_doubt_is_no_answer(reply, cause):
    with refused(ErrorCode.INVALID_ARGUMENT, cause):
        read_reply(reply, Answer)


SERVED = {
    "no opener": chat({"content": f"{THOUGHT}</think>{YES}"}),
    "no closer": chat({"content": f"<think>{THOUGHT}{YES}"}),
    "reasoning_content": chat({"content": YES, "reasoning_content": THOUGHT}),
    "reasoning": chat({"content": YES, "reasoning": THOUGHT, "tool_calls": []}),
    "filed as reasoning": chat({"content": None, "reasoning_content": YES}),
    "parts": chat({"content": [text(YES[:11]), text(YES[11:])]}),
    "thinking part": chat(
        {"content": [{"type": "thinking", "thinking": [text(DRAFT)]}, text(YES)]}
    ),
    "null usage": chat({"content": YES}, None, usage=None),
    "empty usage": chat({"content": YES}, "eos_token", usage={}),
    "null counts": chat({"content": YES}, usage={"prompt_tokens": None, "total_tokens": 7}),
    "half a count": chat({"content": YES}, usage={"prompt_tokens": 7}),
    "bare": Raw(200, json.dumps({"choices": [{"message": {"content": YES}}]})),
    "anthropic thinking": blocks({"type": "thinking", "thinking": DRAFT}, text(YES), usage={}),
    "anthropic blocks": blocks(text(YES[:11]), text(YES[11:]), usage=None),
    "anthropic no usage": blocks(text(f"{THOUGHT}</think>{YES}")),
}


@pytest.mark.slow
@pytest.mark.parametrize("name", SERVED)
def test_a_reply_is_read_at_once_and_stays_charged_without_a_count(name, tmp_path):
    with scripted(SERVED[name]) as model:
        assert (
            ask(model.models("anthropic" if "anthropic" in name else "openai"), tmp_path) == "yes"
        )
    assert len(model.requests) == 1 and usage(tmp_path).held_tokens


@pytest.mark.slow
@PROTOCOLS
def test_the_longest_reply_is_asked_for_whole(protocol, tmp_path):
    with scripted(YES) as model:
        ask(model.models(protocol, name="claude-opus-5-5", max_output_tokens=128_000), tmp_path)
    assert not model.requests[0].body.get("stream")


@pytest.mark.slow
def test_tags_inside_the_answer_are_kept_and_a_thought_alone_is_asked_again(tmp_path):
    word = "<think>a</think> b"
    unfinished = chat({"content": f"<think>{THOUGHT}"})
    with scripted(
        chat({"content": None, "reasoning": THOUGHT}), unfinished, {"word": word}
    ) as model:
        assert ask(model.models(), tmp_path) == word


@pytest.mark.slow
@PROTOCOLS
def test_a_reply_that_was_cut_off_is_never_used_nor_replayed(protocol, tmp_path):
    counts = {"input_tokens": 1, "output_tokens": 1}
    cut = blocks(text(DRAFT), stop="max_tokens", usage=counts)
    with scripted(chat({"content": DRAFT}, "length") if protocol == "openai" else cut) as model:
        for models, out in [(model.models(protocol), "a"), (Models(replay=f"{tmp_path}/a"), "b")]:
            with refused(ErrorCode.MODEL_FAILED, "cut off.*max_output_tokens"):
                ask(models, tmp_path / out)
    assert "must be shorter" in model.requests[-1].turns[-1]
