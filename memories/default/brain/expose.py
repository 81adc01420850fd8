import re

from .find import whole_of
from .ground import Goal, handle_of
from .keep_names import require_known
from .look_again import Known, first_seen
from .read_instruction import Job
from .taught import taught
from .things_in_view import things_in_view
from .work_joint import work_joint


def expose(fixture: Known, named: str) -> None:
    """Does nothing to what has no drawer, or has it open."""
    if any(part.name.endswith("drawer") for part in fixture.parts):
        world = [fixture] + [first_seen(t) for t in things_in_view() if t.name != fixture.seen.name]
        handle = handle_of(fixture, named if named.endswith("drawer") else "drawer")
        work_joint(Goal("open", None, fixture, handle), world, [])


def expose_sources(clauses: list[list[Job]]) -> None:
    """Also a drawer that is to be opened first, if a thing that is taught is not in view."""
    jobs = [readings[0] for readings in clauses]
    for job in jobs:
        match = re.fullmatch("(.+?) (?:from|out of|inside|in) (.*drawer.*)", job.thing)
        name, drawer = (str(match.group(1)), str(match.group(2))) if match else (job.thing, "")
        if not match and jobs[0].action == "open" and "drawer" in jobs[0].place:
            is_filled = any("drawer" in other.place or other.place == "it" for other in jobs[1:])
            drawer = "" if is_filled or not name or taught(name) != [] else jobs[0].place
        if drawer:
            require_known(" and ".join(f"{other.thing} {other.place}" for other in jobs))
            expose(first_seen(whole_of(drawer)), drawer.partition(" of ")[0])
