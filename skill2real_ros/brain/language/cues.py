"""Words that tell talk from a request."""

from skill2real_ros.brain.language import courtesy, english
from skill2real_ros.brain.language.english import word_set
from skill2real_ros.brain.language.lexicon import Forms

LEADS = Forms((form, True) for form in courtesy.LEADS)
MARKS = word_set(", :")
JOINTS = word_set("and but then by")
REASONS = word_set("because since so as cause or")
PURPOSES = word_set("to for before while where ready which like in")
ARTICLES = word_set("the that those this these a an some") | english.POSSESSIVES
POINTERS = word_set("it that them this those these")
QUESTIONS = word_set("which where who why how what is are did does was were should has have")
MODALS = word_set("should must shall ought supposed meant allowed forbidden permitted")
WISHES = MODALS | word_set(
    """need needs want wants wanting like prefer go goes belong belongs stay stays remain remains
    better rather may can could wish expect"""
)
AMOUNTS = word_set("couple pair few several half dozen")
NEEDS = word_set("need needs want wants only just holds fits takes")
BINDING = word_set(
    "if unless until instead except otherwise whether provided upside sideways upright tomorrow"
)
WITHDRAWING = Forms(
    (form, True)
    for form in english.listed(
        """never mind, nevermind, cancel, cancelled, canceled, scratch, scrap, belay, abort,
        kidding, wondering, curious, joke, joking, psych, sike, ignore, disregard, forget it,
        forget that, forget about, stand by, hold off, hold on, hang on, not now, not yet, not
        today, not sure, not know yet, changed my, change of, second thought, second thoughts, take
        that back, take it back, my mistake, i mean, i meant, opposite, reverse, pretend, imagine,
        suppose, supposing, hypothetically, in theory, theoretically, for example, for instance,
        would happen, no need, not bother, not necessary, wait, stop, the same, off limits, last
        thing, not an order, not a request, not asking, undo, next week, next time, some day,
        someday, one day, eventually, sarcasm, not really, nope, nah"""
    )
)
REPORTING = word_set(
    "say says said saying telling told tell asked asks reads wrote sentence phrase words quote"
)
TIMES = word_set(
    """later tonight minutes minute seconds hour hours o'clock pm noon midnight twice times yet when
    whenever once after"""
)
FINITE = word_set(
    """went came left made took gave fell broke said told kept found forgot lost put set ran spilt
    burnt bought brought can"""
)
UNASKED = ("unable", "find", "sum", "equation", "clean")
