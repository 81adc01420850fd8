"""What to call a scene's things, so that exactly one is meant."""

import numpy as np

from skill2real_ros.suites.libero.practice.goals import SIDES
from skill2real_ros.suites.libero.practice.layout import Layout
from skill2real_ros.suites.libero.practice.stock import Item, Stock

_MARGIN = 0.06  # metres by which a thing must be farther to a side, or nearer, than its twins
_TALLER = 0.02
# Where LIBERO's category is not what its instructions say: the name, then synonyms.
_NAMES = {
    "akita_black_bowl": ["black bowl", "bowl"],
    "alphabet_soup": ["alphabet soup", "soup"],
    "black_book": ["black book", "book"],
    "chefmate8_frypan": ["frying pan", "pan", "skillet"],
    "chocolate_pudding": ["chocolate pudding", "pudding"],
    "cream_cheese": ["cream cheese", "cream cheese box", "cheese"],
    "desk_caddy": ["caddy", "desk caddy", "organizer"],
    "flat_stove": ["stove", "burner", "cooktop"],
    "microwave": ["microwave", "microwave oven"],
    "moka_pot": ["moka pot", "pot", "coffee pot"],
    "new_salad_dressing": ["salad dressing", "dressing"],
    "orange_juice": ["orange juice", "juice"],
    "plate": ["plate", "dish"],
    "porcelain_mug": ["white mug", "mug", "white cup", "cup"],
    "red_coffee_mug": ["red mug", "mug", "red cup", "cup"],
    "white_bowl": ["white bowl", "bowl"],
    "white_cabinet": ["white cabinet", "cabinet", "cupboard"],
    "white_yellow_mug": [
        "yellow and white mug",
        "mug",
        "white and yellow mug",
        "yellow mug",
        "cup",
    ],
    "wine_bottle": ["wine bottle", "wine", "bottle"],
    "wine_rack": ["wine rack", "rack"],
    "wooden_cabinet": ["wooden cabinet", "cabinet", "cupboard"],
    "wooden_tray": ["tray", "wooden tray"],
    "wooden_two_layer_shelf": ["shelf", "cabinet shelf", "cabinet"],
    "yellow_book": ["yellow book", "book"],
}


def names_of(category: str) -> list[str]:
    return _NAMES.get(category, [category.replace("_", " ")])


def called(name: str, stock: Stock) -> list[Item]:
    return [item for item in stock.items if name in names_of(item.category)]


def phrases(item: Item, stock: Stock, layout: Layout, plain: bool) -> list[str]:
    """By where things stand at the start. Empty if nothing tells it from its twins."""
    found = []
    for name in names_of(item.category)[: 2 if plain else None]:
        twins = [other for other in called(name, stock) if other != item]
        if not twins:
            found += [name] * 4  # a name that is enough is the likeliest choice
        elif all(other.name in layout for other in (item, *twins)):
            found += _by_side(name, item, twins, layout)
            if not plain:
                found += _by_neighbour(name, item, twins, stock, layout)
                found += _by_height(name, item, twins)
    return found


def _by_side(name: str, item: Item, twins: list[Item], layout: Layout) -> list[str]:
    leads = np.array([layout[item.name].spot - layout[twin.name].spot for twin in twins])
    found = []
    for side, axis in SIDES.items():
        if (leads @ axis > _MARGIN).all():
            found += [f"{side} {name}", f"{name} {'on' if axis[1] else 'at'} the {side}"]
    between = (leads.max(axis=0) > _MARGIN / 2) & (leads.min(axis=0) < -_MARGIN / 2)
    if len(twins) == 2 and between.all():
        found += [f"middle {name}", f"{name} in the middle"]
    return found


def _by_height(name: str, item: Item, twins: list[Item]) -> list[str]:
    leads = np.array([item.size[2] - twin.size[2] for twin in twins])
    words = {"tallest": leads > _TALLER, "shortest": leads < -_TALLER}
    return [f"{word} {name}" for word, is_so in words.items() if is_so.all()]


def _by_neighbour(
    name: str, item: Item, twins: list[Item], stock: Stock, layout: Layout
) -> list[str]:
    found = []
    for stand in layout.values():
        landmark = names_of(stand.item.category)[0]
        if stand.item in (item, *twins) or len(called(landmark, stock)) > 1:
            continue
        middle = stand.at(np.add(stand.item.low, stand.item.high) / 2)
        own, *others = (np.linalg.norm(layout[i.name].spot - middle) for i in (item, *twins))
        if own + _MARGIN < min(others):
            found.append(f"{name} closest to the {landmark}")
        elif own - _MARGIN > max(others):
            found.append(f"{name} farthest from the {landmark}")
    return found[:2]
