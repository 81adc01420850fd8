from types import SimpleNamespace


class SolidPrimitive(SimpleNamespace):
    BOX, SPHERE = 1, 2


Mesh = MeshTriangle = SimpleNamespace
