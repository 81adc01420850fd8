import re

FILLERS = ("the", "a", "an", "please", "kindly", "can", "could", "would", "you", "then")
TAKE = "(?:pick up|pick|take|grab|get)"
PUT = "(?:put|place|drop|move)"
INTO = "(?:inside of|inside|into|in)"


def read_instruction(instruction: str) -> list[str]:
    """Returns the phrases for the thing and for the container."""
    words = [word for word in re.findall(r"[^\W_]+", instruction.lower()) if word not in FILLERS]
    sentence = " ".join(words)
    for pattern in (f"{TAKE} (.+?) (?:and )?{PUT} it {INTO} (.+)", f"{PUT} (.+) {INTO} (.+)"):
        match = re.fullmatch(pattern, sentence)
        if match:
            return [str(match.group(1)), str(match.group(2))]
    not_understood(f"cannot read '{sentence}' as putting one thing in a container")
