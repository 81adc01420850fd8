from skill2real_ros.skill import Part, not_understood, robot

from .find import find


def find_part(phrase: str, usual: list[str]) -> Part | None:
    """The part in "top drawer of cabinet", or else one of the `usual` parts of the whole."""
    named, _, whole = phrase.rpartition(" of ")
    wanted = [f"{named} {name}" for name in usual] + [named] if named else usual
    parts = robot.parts(find(whole).region)
    for name in wanted:
        for part in parts:
            if part.name == name:
                return part
    if named:
        not_understood(f"the {whole} has no part called '{named}'")
    return None
