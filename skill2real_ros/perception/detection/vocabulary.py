"""What else a thing on a table may be. A phrase must fit better than these to be believed."""

_KINDS = {
    "fruit": "apple, banana, orange, lemon, pear, peach, grapes, strawberry",
    "vegetable": "tomato, potato, onion, carrot, bell pepper, cucumber",
    "food": """egg, loaf of bread, doughnut, biscuit, piece of cheese, chocolate bar, bag of crisps,
        cereal box, food packet""",
    "container": """cardboard box, milk carton, box of tea, tin can, soda can, glass jar, basket,
        water bottle, wine bottle, sauce bottle, spray bottle, shampoo bottle, pill bottle,
        lunch box""",
    "dish": "mug, cup, drinking glass, bowl, plate",
    "utensil": "fork, knife, spoon, spatula",
    "tool": """hammer, screwdriver, wrench, pliers, clamp, power drill, saw, tape measure,
        paintbrush, scissors""",
    "fastener": "bolt, hex nut, washer",
    "toy": """lego brick, puzzle cube, toy car, toy aeroplane, toy animal, toy figure, teddy bear,
        rubber duck""",
    "ball": "ball, tennis ball, baseball, golf ball, football",
    "": """tube of toothpaste, tray, saucepan, frying pan, kettle, jug, lid, salt shaker, sponge,
        towel, bar of soap, toothbrush, comb, roll of paper, flashlight, padlock, key, chain,
        roll of tape, glue stick, stapler, pen, pencil, marker pen, eraser, ruler, book, notebook,
        sheet of paper, binder clip, mobile phone, remote control, computer mouse, calculator,
        camera, headphones, cable, battery, plug, light bulb, circuit board, electric motor, switch,
        push button, gear, ball bearing, spring, metal bracket, metal rod, pipe fitting, flange,
        hinge, valve, handle, wheel, machined metal part, moulded plastic part, plain cube,
        plain cylinder, flat disc, wooden block, brick, number tile, dice, playing cards, marble,
        shoe, sock, glove, hat, bag, wallet, wristwatch, pair of glasses, coin, candle, vase,
        flower, potted plant, stone, cabinet, drawer, shelf, stove, microwave oven, robot arm,
        human hand, table top, blurry shape, broken fragment, shadow""",
}
# Each name, and its kind.
BACKGROUND = {name.strip(): kind for kind, names in _KINDS.items() for name in names.split(",")}


def is_a(name: str, phrase: str) -> bool:
    """Whether a name of the background is a case of a phrase, as "tin can" is of "can"."""
    return phrase == BACKGROUND[name] or f" {name.partition(' of ')[0]}".endswith(f" {phrase}")
