def shove(thing: Detection, ahead: Vec3, distance: float) -> None:
    """Parted a little, the fingertips keep a round thing in line."""
    box = thing.box
    height = box.top - 0.004 if height_of(box) < 0.06 else box.bottom + 0.4 * height_of(box)
    tail = box.center.with_z(height) - ahead * (max(span(box, ahead), box.width) / 2)
    robot.grip(SHOVE_GAP)
    for way in (distance, distance - 0.015, distance / 2):
        for lean in (0.6, 0.9, 1.2, 1.4):
            first = pointing(tail - ahead * 0.035, ahead, lean)
            last = first.at(tail + ahead * (way - 0.005))
            if robot.clearance(last, SHOVE_GAP, thing.region) > -0.002 and try_move(first):
                tool = robot.move_until(ahead, way + 0.03, force=guard(45.0), speed=0.07).state.tool
                try_line([tool.at(first.position), backed(tool, 0.03)], 0.4)
                return
    fail(f"found no way to push the {thing.name}")
