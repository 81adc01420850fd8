from skill2real_ros.skill import Knowledge, Word

VERBS = {
    "put": """put, place, set, lay, drop, deposit, position, insert, store, stow, stash, stick, pop,
        toss, throw, chuck, plop, plonk, plunk, pack, park, rest, sit, stand, slip, tuck, add, file,
        lower, land, nest, perch, seat, slot, stuff, fit, plant, situate, shelve, rack, hang, mount,
        thread, balance, hide, bung, whack, sling, fling, lob, pitch, cram, squeeze, wedge, nestle,
        settle, reposition, return, restore, save, house, dunk, prop, lean, center, centre, drape,
        install, load, enter, introduce, yeet, loot, shoot, dock, stage, kit, allocate, assign,
        submit, consign, entrust, lodge, ensconce, repose, reshelve, serve, sneak, jam, whip, wang,
        smack, slap, flop, feed, put away, throw away, toss out, throw out, drop off, discard,
        dispose of""",
    "move": """move, bring, carry, transfer, relocate, shift, slide, push, pull, drag, nudge, shove,
        scoot, sweep, transport, deliver, convey, haul, lug, send, ferry, shuttle, migrate, tug,
        yank, draw, bump, budge, scooch, displace, maneuver, manoeuvre, guide, ease, swing, run,
        cart, shunt, offset, jog, index, traverse, skooch, hike, zip, translate, advance, retract,
        walk, escort, usher, courier, dispatch, ship, schlep, rehome, transplant, reassign,
        redirect, skid, wheel, hoick, heave, airlift, teleport, bus, steer, coax, scootch, shuffle,
        evacuate, banish, relegate, promote, funnel, corral, herd, wrangle, transition, press,
        direct, route""",
    "take": """take, pick, grab, grasp, grip, lift, raise, hold, seize, clutch, snatch, snag, hoist,
        elevate, pluck, clasp, nab, select, choose, hang on to, hang onto, hold onto, keep hold of,
        uplift, equip, take hold of, get hold of, grab hold of""",
    "get": "get, fetch, retrieve, collect, gather, obtain, acquire, scoop, round up, procure",
    "remove": "remove, extract, withdraw, unstack, collapse, fish, dig, get rid of, unpack",
    "stack": "stack, pile, heap",
    "release": "release, let go, let go of",
    "leave": "leave, keep, skip, ignore, spare, exclude, omit, avoid",
    "touch": """touch, disturb, knock, knock over, hit, bother with, mess with, worry about, tip
        over, bump into, topple""",
    "find": """find, locate, look for, look at, go to, go towards, go toward, go over to, reach for,
        reach, approach, look up at, look down at, face, spot, identify, search for, head to, walk
        to""",
    "clear": "clear, empty, unload, dump, tidy, declutter, free up",
    "fill": "fill, top, cover, stock, crown, load with, pack with, stuff with",
    "swap": "swap, exchange, interchange, switch, transpose, trade",
    "sort": "sort, separate, group, divide, split, organize, organise, classify, distribute",
    "row": "lay out, arrange, line up, spell, spell out, set out, align",
    "equation": "complete, solve, finish, fill in, answer, work out",
    "sum": "make, form, build, total, add up to, get to, compose",
    "open": "open, crack open, unlatch, unseal, reopen",
    "shut": "close, shut, slam, seal, latch, reclose",
    "running": """energize, energise, engage, spark up, kindle, boot up, twist on, turn on, switch
        on, power on, power up, flip on, flick on, fire up, start, start up, light, ignite,
        activate, crank up, preheat, heat up, warm up, enable, toggle on, click on""",
    "stopped": """de energize, de energise, disengage, douse, twist off, turn off, switch off, power
        off, power down, shut off, shut down, flip off, kill, flick off, stop, extinguish,
        deactivate, disable, cut off, toggle off, click off, turn out""",
    "turned": "turn, toggle, rotate, spin, twist, swivel, pivot",
    "handed": "hand, pass, give",
    "clean": "wipe, mop, clean, scrub, swab, sponge",
    # Known so that they are refused as such, and never taken for a way to put.
    "unable": """pour, spill, cut, slice, chop, dice, peel, wash, rinse, dry, cook, heat, warm,
        boil, fry, bake, toast, microwave, melt, chill, freeze, stir, mix, shake, spread, squirt,
        sprinkle, spray, drink, eat, taste, read, write, paint, fold, tear, break, smash, crush,
        tilt, tip, roll, screw, unscrew, tighten, loosen, glue, weld, drill, hammer,
        weigh, measure, count, lock, unlock, plug, unplug, uncork, brew, juggle, throw at, toss at,
        chuck at, fling at, lob at, hurl, hurl at, pitch at, wave, dance, sing, buy, photograph,
        inspect, polish, repair, fix, assemble, wrap, unwrap, tie, burn, destroy, point, tell, show,
        describe, refill, drain, drizzle, refrigerate, sterilize, sterilise, sanitize,
        torque, discharge, dispense, whisk, grate, crumble, ladle, spoon, decant, smear, dribble,
        splash, mash, blend, knead, season, simmer, roast, grill, steam, reheat, nuke, defrost,
        scan, label, sand, solder, bend, crack, shatter, call, scratch, damage""",
}
RELATIONS = {
    "in": "in, inside, in the inside of, inside of, within, in side",
    "on": "on, upon, over, along, across, at",
    "above": "above",
    "opposite": "opposite, opposite of, opposite to, across from",
    "top": "on top of, on the top of, atop, at the top of, on the very top of, on top",
    "under": "under, underneath, beneath, below, underneath of",
    "back": "behind, in back of, beyond",
    "front": "ahead of",
    "beside": """beside, side by side with, right by, next of, near of, next to, near, near to, by,
        close to, alongside, adjacent to, nearby, against, up against, close by, by the side of, at
        the side of, to the side of, on the side of""",
    "nearest": "nearest, nearest to, closest to, closest, nearer, nearer to, closer to",
    "farthest": """farthest from, furthest from, farthest away from, furthest away from, farther
        from, further from, further away from, farther away from, far from, far away from""",
}
MOTIONS = {
    "in": "into, to the inside of",
    "on": "onto",
    "top": "onto the top of, to the top of, onto top of, to top of",
    "to": "to",
}
SIDES = {
    "left": "left, leftmost, left most, left hand, lefthand, leftward, leftwards, far left",
    "right": """right, rightmost, right most, right hand, righthand, rightward, rightwards, far
        right""",
    "front": "front, frontmost, front most, foremost, forward, forwards",
    "back": "back, rear, backmost, back most, rearmost, rear most, hindmost, backward, backwards",
    "middle": "middle, center, centre, central, mid, centermost, middlemost",
    "top": "top, upper, topmost, top most, uppermost, highest, higher",
    "bottom": "bottom, lower, bottommost, bottom most, lowest, lowermost",
    "clockwise": "clockwise, cw",
    "anticlockwise": "anticlockwise, counterclockwise, counter clockwise, anti clockwise, ccw",
}
STATES = {
    "open": "open, opened, ajar, wide open, pulled out, sticking out, gaping",
    "shut": "shut, closed, pushed in",
    "running": "on, running, working, active, fired up, alight, lit, burning, going, heating",
    "stopped": "off, unlit",
}
SLOW = """gently, slowly, softly, delicately, gingerly, tenderly, ever so gently, be gentle,
    nice and easy, nice and gently, nice and slow, go slow, go slowly, at low speed, at reduced
    speed, at half speed"""
MANNERS = """carefully, neatly, safely, nicely, securely, cautiously, tidily, with care,
    quick, fast, speedily, swiftly, briskly, smoothly, steadily,
    precisely, accurately, correctly, lightly, careful, quickly, promptly,
    fully, completely, properly, firmly, snugly, squarely, entirely, be careful, take your time,
    totally"""
# What a request may be for. By themselves they ask for nothing in particular.
AIMS = """tidy up, tidy things, tidy this, clean up, clear up, clean things up, declutter, pack up,
    help, help me pack, lend, give me a hand, give us a hand, make room, make space, make some, free
    up, get ready, get things, get started, get cooking, get organized, get organised, get dinner,
    get breakfast, get lunch, prepare, set up, set the table, set things, make coffee, make tea,
    make dinner, make breakfast, make lunch, make yourself useful, start cooking, start dinner, cook
    dinner, listen, do this, do the following, follow these, do something, finish up, wrap up, keep
    things, save energy, let us move, get going, make a start, save me, spare me, humor me, humour
    me, indulge me, take a look, have a look, pay attention, get the ball rolling, clean the
    kitchen, clean the place, lay the table, clear the way, keep it tidy, straighten things, let us
    see, let us try, let us test, arrange things, set the scene, clear some, clear a, do your thing,
    get to work, work your magic, get moving, get a move on, clean down, fix it, fix that, sort it
    out, sort that out, see to it, take care of it, deal with it, make it happen, make it so, do it,
    check this out, be a, be so kind, organize things, straighten up, neaten, put things away"""


def verbs() -> Knowledge:
    tables = {
        "verb": VERBS,
        "relation": RELATIONS,
        "motion": MOTIONS,
        "side": SIDES,
        "state": STATES,
        "manner": {"usual": MANNERS, "slow": SLOW},
        "aim": {"vague": AIMS},
    }
    words = [Word(kind, key, own[key]) for kind, own in tables.items() for key in own]
    return Knowledge(words=words)
