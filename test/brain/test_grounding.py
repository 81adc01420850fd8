"""From words to goals, or to a question."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from kitchen import RELATIONS, Kitchen, goals, spelt

from skill2real_ros.brain.agenda import Question
from skill2real_ros.brain.language import encoder
from skill2real_ros.brain.language.grammar import GRAMMAR
from skill2real_ros.brain.language.spelling import corrected
from skill2real_ros.core.errors import ErrorCode, Skill2RealError
from skill2real_ros.skill import Check, Finding, Knowledge, Word
from skill2real_ros.skill.brain import task_world


@pytest.mark.parametrize(
    "text",
    [
        "  Please, put the KETCHUP into the basket!\r\n",
        "Could you tidy up by moving that red condiment into the basket? Thanks!",
        "put teh ketchpu in the baskte",
        "In the basket, put the catsup.",
        "The ketchup belongs in the basket",
        "I'm done with the ketchup, so drop it in the basket",
        "take the ketchup from the table and put it down in the basket",
        "put the ketchup but not the milk in the basket",
        "grab the thing you put on fries and place it in the basket",
        "put the milk in the basket. No wait, the ketchup",
        "unless the top drawer is open, put the ketchup in the basket",
        "ketchup -> basket",
    ],
)
def test_one_request_in_many_wordings(text):
    assert goals(text) == "in ketchup basket"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("pick up the milk", "held milk"),
        ("put the milk in the tray and the left nut in the basket", "in milk tray; in nut2 basket"),
        ("put a nut in the tray and another in the basket", "in nut2 tray; in nut3 basket"),
        ("put everything except the nuts in the tray", "in ketchup tray; in milk tray"),
        (
            "put the rest in the tray and the nuts in the basket, but don't touch the milk",
            "in ketchup tray; in nut2 basket; in nut3 basket",
        ),
        (
            "open the upper drawer, put the milk in it and shut it",
            "open cabinet top drawer; in milk cabinet top drawer; shut cabinet top drawer",
        ),
        ("if the top drawer is open, shut it; otherwise pick up the milk", "held milk"),
        ("open the top and bottom drawers", "open cabinet top drawer; open cabinet bottom drawer"),
    ],
)
def test_sets_pronouns_and_conditions(text, expected):
    assert goals(text) == expected


@pytest.mark.parametrize(
    ("text", "named"),
    [
        ("put the glass in the basket", "glass"),
        ("put the butter in the basket", "butter"),
        ("put the spicy ketchup in the basket", "spicy"),
        ("put the blue ketchup in the basket", "blue ketchup"),
        ("put the nut in the basket", "the left nut or the right nut"),
        ("put the milk in the container", "the basket or the tray"),
        ("put three nuts in the basket", "only 2"),
        ("put the left nuts in the basket", "left nuts"),
        ("put the ketchup or the milk in the basket", "the ketchup or the milk"),
        ("pick up the milk, put the ketchup in the basket", "Where should the milk go"),
        ("put the milk in the basket upside down", "upside"),
        ("put the milk in the basket tomorrow", "tomorrow"),
        ("put the milk in the basket. Never mind.", "never mind"),
        ("put the milk in the basket and wash the tray", "wash"),
        ("put the milk in the basket, but do not move the milk", "also not"),
        ("put the milk in the basket and put the milk in the tray", "somewhere else"),
        ("shut the top drawer but leave it open", "the opposite"),
        ("put the milk in the other tray", "other"),
        ("pick up the left one of the two milks", "two milks"),
        ("put all the nuts in the tray and the nuts in the basket", "somewhere else"),
        (
            "put the milk in the tray before the ketchup, then put the milk in the tray",
            "before and after",
        ),
        ("don't put the milk in the basket", "nothing to be done"),
        ("I put the milk in the basket", "milk"),
        ("open the drawer", "the top drawer or the bottom drawer"),
        ("take the key out of the top drawer and put it in the zorch", "zorch"),
        ("put " + "left " * 190 + "nut in basket", "left left"),
        ("open x" + " and x" * 165, "x"),
        ("put it there. " * 300, "at most 1000"),
    ],
    ids=lambda text: text[:40],
)
def test_what_it_cannot_use_or_check_is_named(text, named):
    with pytest.raises(Skill2RealError, match=named):
        goals(text)


@pytest.mark.parametrize(
    ("text", "answers", "expected"),
    [
        ("put the nut in the tray", ["the right one"], "in nut3 tray"),
        ("put the nut in the tray", ["1"], "in nut2 tray"),
        ("put the nut in the tray", ["purple", "left"], "in nut2 tray"),
        ("put the nut in the container", ["both", "the tray"], "in nut2 tray; in nut3 tray"),
        ("put the glass in the tray", ["milk"], "in milk tray"),
        ("put the spicy ketchup in the tray", ["yes"], "in ketchup tray"),
        ("move the milk", ["into the tray"], "in milk tray"),
        ("of of of", ["put the nut in the tray", "the right nut"], "in nut3 tray"),
    ],
)
def test_an_answer_continues_the_task(text, answers, expected):
    assert goals(text, *answers) == expected


def test_no_refuses_and_an_answer_waits_for_the_looks_to_end():
    with pytest.raises(Skill2RealError, match="does nothing") as caught:
        goals("put the spicy ketchup in the tray", "no")
    assert not isinstance(caught.value, Question)
    with Kitchen() as kitchen, pytest.raises(Question) as missing:
        kitchen.grounder("put the butter in the tray", "milk").start(may_look=True)
    assert missing.value.code == ErrorCode.NOT_FOUND


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("put the milk in the tray and the ketchup in the tray", []),
        ("1. put the milk in the tray 2. put the ketchup in the tray", [("milk", "ketchup")]),
        ("put the milk in the tray after the ketchup", [("ketchup", "milk")]),
        ("put the milk and the ketchup in the tray, milk last", [("ketchup", "milk")]),
    ],
)
def test_an_order_only_where_the_words_give_one(text, order):
    with Kitchen() as kitchen:
        agenda = kitchen.grounder(text).start()
    assert [(a.thing.seen.name, b.thing.seen.name) for a, b in agenda.order] == order


@pytest.mark.parametrize(("words", "metres"), [("5cm", 0.05), ("two inches", 0.0508)])
def test_distances_have_units(words, metres):
    with Kitchen() as kitchen:
        (goal,) = kitchen.grounder(f"slide the milk {words} to the left").start().goals
    assert (goal.relation, goal.amount) == ("left", pytest.approx(metres))


def test_a_set_takes_in_what_comes_into_view_and_reports_strangers():
    with Kitchen() as kitchen:
        grounder = kitchen.grounder("put all the nuts in the tray, but leave the milk alone")
        agenda = grounder.start()
        kitchen.add("nut", (0.3, 0.0))
        kitchen.add("nut", (0.7, 0.3))  # which lies in the basket, and stays there
        kitchen.answer("slip", *[type("Empty", (), {"status": "empty"})] * 9)
        kitchen.add("", (0.3, 0.2))
        task_world().look()
        grounder.extend(agenda, False)
        spared = [thing.seen.name for thing in task_world().things if thing.spared]
    assert list(map(spelt, agenda.goals)) == ["in nut2 tray", "in nut3 tray", "in nut7 tray"]
    assert [thing.id for thing in agenda.strangers] == [9]
    assert spared == ["milk"]


@pytest.mark.parametrize("what", ["the key", "everything"])
@pytest.mark.parametrize("is_there", [True, False])
def test_what_is_in_a_shut_drawer_waits_for_it_to_open(what, is_there):
    with Kitchen() as kitchen:
        grounder = kitchen.grounder(f"take {what} out of the bottom drawer and put it in the tray")
        agenda = grounder.start()
        assert list(map(spelt, agenda.goals)) == ["open cabinet bottom drawer"] and agenda.waiting
        kitchen.pull_out_bottom_drawer()
        kitchen.add("key", (0.9, 0.0) if is_there else (0.3, 0.3), (0.03, 0.03, 0.02))
        task_world().look()
        if not is_there:
            with pytest.raises(Question, match="do not see"):
                grounder.extend(agenda, True)
            return
        grounder.extend(agenda, True)
    assert spelt(agenda.goals[-1]) == "in key tray" and not agenda.waiting


def test_a_memory_teaches_a_phrasing_and_a_relation():
    words = [Word("verb", "open", "unlatch, unbar"), Word("verb", "tapped", "tap")]
    check = Check(["tapped"], lambda _: Finding(False), lambda _: "{thing} tapped")
    more = [Knowledge(words=words, checks=[check])]
    assert goals("unbar the top drawer", more=more) == "open cabinet top drawer"
    assert goals("tap the milk", more=more) == "tapped milk"


def test_a_word_of_english_is_never_a_slip():
    vocabulary = {"grass", "mug", "basket"}
    assert [corrected(word, vocabulary, ()) for word in ("glass", "rug", "baskte")] == [
        "glass",
        "rug",
        "basket",
    ]


def test_the_encoder_suggests_and_does_not_decide():
    if not encoder.likeness("a", ["a"]):
        pytest.skip("`doctor --fix` has not fetched the sentence encoder")
    with pytest.raises(Question) as caught:
        goals("put the buttermilk in the tray")
    assert caught.value.candidates[0] == "the milk"


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(sorted(GRAMMAR.words))
        | st.sampled_from(
            "put,take,open,the milk,the nuts,a nut,it,them,in the tray,the top drawer,and,two,"
            "everything,the other,left,one,of,then,if,not,there,.".split(",")
        )
        | st.text(max_size=4),
        max_size=9,
    )
)
def test_any_text_gives_goals_or_an_error_with_a_cause(words):
    try:
        made = goals(" ".join(words))
    except Skill2RealError as error:
        assert error.message
    else:
        assert all(goal.split()[0] in RELATIONS for goal in filter(None, made.split("; ")))
