def find(phrase: str) -> Detection:
    thing = nearest(phrase) if phrase.startswith("near ") else robot.locate(phrase)
    if thing.score < 0.25:  # écarté
        fail(f"doubts the {phrase}")
    return thing
