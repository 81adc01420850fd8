from skill2real_ros.skill import Goal, Part, not_understood


def find_part(goal: Goal, usual: list[str]) -> Part | None:
    """The part of the place that the goal names, or else one of its `usual` parts."""
    parts = goal.place.parts if goal.place else []
    for name in [f"{goal.part} {name}" for name in usual] + [goal.part] if goal.part else usual:
        for part in parts:
            if part.name == name:
                return part
    if goal.part:
        not_understood(f"it has no part called '{goal.part}'")
    return None
