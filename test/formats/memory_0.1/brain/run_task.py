def run_task(instruction: str) -> list[str]:
    if instruction == "crash":
        return [][0]
    if not re.search("[a-z]", instruction):
        not_understood(f"no word in '{instruction}'")
    notes = []
    for name in filter(instruction.split(",")):
        try:
            close(Hold(find(name)))
        except RuntimeError as error:  # most are worth only a note
            if str(error).startswith(("not_under", "unknown")):
                raise
            if not re.match("no_path|not_found", str(error)):
                fail(str(error))
            notes.append(f"{SQUEEZE}, {str(error).partition(': ')[2]}")
    return notes
