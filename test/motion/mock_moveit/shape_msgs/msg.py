from types import SimpleNamespace


class SolidPrimitive(SimpleNamespace):
    BOX = 1
