from types import SimpleNamespace


class CollisionObject(SimpleNamespace):
    ADD, REMOVE = 0, 1


AttachedCollisionObject = Constraints = JointConstraint = SimpleNamespace
