def nearest(phrase: str) -> Detection: return find(phrase[5:])
