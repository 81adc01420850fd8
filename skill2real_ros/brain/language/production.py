"""The grammar of quantities, patterns, poses and kits, as they are put on a shop floor."""

from skill2real_ros.brain.language.arguments import merged
from skill2real_ros.brain.language.meaning import Clause, Link, Phrase
from skill2real_ros.brain.language.phrases import add, rule

_LAYERS = "layer|layers|tier|tiers|level|levels"
_GRID = "grid|pattern|array|matrix|layout|arrangement"
_HOLDING = (
    "of|with|containing|comprising|consisting_of|made_up_of|made_of|holding|from|out_of|:|with_:"
    "|of_:|containing_:"
)


def is_counted(phrase: Phrase) -> bool:
    """As "two shafts and a flange" is."""
    return all(own.article == "a" for own in phrase.members or [phrase])


add("det", "<count> off|pcs|pc|pieces_of|pcs_of|pc_of|units_of|each_of", lambda n: _some(n), -0.2)
add("det", "qty|quantity <count> [of]", lambda n: _some(n))
add("det", "a_dozen|one_dozen [of]", lambda: _some(12), -0.2)
add("det", "half_a_dozen [of]", lambda: _some(6), -0.2)
add("det", "<count> dozen [of]", lambda n: _some(12 * n), -0.2)


def _some(number: int) -> Phrase:
    return Phrase(article="a", number=number)


add(
    "said",
    "<np> needs|need|requires|require|takes|is_short_of|should_have|must_have <list>",
    lambda place, np: Clause("kit", thing=np, to=Link("to", (place,))) if is_counted(np) else None,
    0.3,
)

# Poses

add("arg", "[so_that_it_is|so_it_is|so_that_they_are|so_they_are] <pose>", lambda p: Clause(pose=p))
add("arg", "with [the|its|their] <pose>", lambda pose: Clause(pose=pose), -1)
add("arg", "and <pose>", lambda pose: Clause(pose=pose), 0.5)

# Patterns


@rule("arg", f"[in|into|as] [a|an] <count> by <count> <deep>? [{_GRID}]", cost=-1)
def _grid(rows: int, columns: int, layers: int | None) -> Clause:
    return Clause(rows=rows, columns=columns, layers=layers or 0)


add("deep", "by <count>", lambda layers: layers)
add(
    "arg",
    "[in|into|as] <count> rows|row of|by|and|with <count> [columns|column|each]",
    lambda rows, columns: Clause(rows=rows, columns=columns),
    -1,
)
add("arg", f"[and] [in|into|as] <count> {_LAYERS} [high|deep]", lambda n: Clause(layers=n), -1)
add("arg", "[and] [stacked] <count> high", lambda n: Clause(layers=n), -1)
add("arg", "in|as a|a_single layer", lambda: Clause(layers=1), -1)
add(
    "arg",
    f"[in|into|as] <count> {_LAYERS} of <count> by <count> [each]",
    lambda layers, rows, columns: Clause(rows=rows, columns=columns, layers=layers),
    -1.5,
)
add(
    "arg",
    "<count> by <count> per|to_a|in_each|on_each|a layer|tier",
    lambda rows, columns: Clause(rows=rows, columns=columns),
    -1.5,
)

add(
    "said",
    "<making> a|an|one <among> of|with|from|out_of|using <list> <args>?",
    lambda _, __, np, args: merged(Clause("stack", "stack", np), args),
    -2,
)

# Kits. A batch is what is made up, and its meaning is the kind of place that holds one.

add("batches", "[a|an|one|the|another] <batch>", lambda _: 1)
add("batches", "<count> [more|identical|complete|full] <batch>", lambda n, _: n)
add(
    "recipe",
    f"[,] [each|each_one|each_kit] {_HOLDING} <list> [each|in_each|apiece|per_kit]",
    lambda np: np if is_counted(np) else None,
)
add("recipe", ", <list> [each|in_each|apiece|per_kit]", lambda np: np if is_counted(np) else None)


@rule("said", "<making> [me|us] <batches> <link>? <recipe>? [,] <link>?", cost=-2)
def _kits(
    _: str, copies: int, early: Link | None, recipe: Phrase | None, late: Link | None
) -> Clause | None:
    if any(link and not link.marks for link in (early, late)) or (late and not recipe):
        return None
    return merged(Clause("kit", thing=recipe, to=early, copies=copies), Clause(to=late))
