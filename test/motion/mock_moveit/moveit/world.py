"""Collisions as MoveIt sees them: of the links that a joint moves, and with no margin."""

from urllib.parse import unquote
from xml.etree.ElementTree import fromstring, tostring

import coal
import numpy as np
import pinocchio as pin


def placement(pose):
    p, q = pose.position, pose.orientation
    return pin.XYZQUATToSE3([p.x, p.y, p.z, q.x, q.y, q.z, q.w])


def shapes(solid):
    """Of a CollisionObject, each with its place in the object's frame."""
    origin = placement(solid.pose) if hasattr(solid, "pose") else pin.SE3.Identity()
    for index, shape in enumerate(getattr(solid, "primitives", [])):
        kind = {shape.BOX: coal.Box, shape.SPHERE: coal.Sphere}[shape.type]
        yield kind(*shape.dimensions), origin * placement(solid.primitive_poses[index])
    for index, mesh in enumerate(getattr(solid, "meshes", [])):
        model = coal.BVHModelOBBRSS()
        model.beginModel(len(mesh.triangles), len(mesh.vertices))
        model.addVertices(np.array([[v.x, v.y, v.z] for v in mesh.vertices]))
        model.addTriangles(np.array([triangle.vertex_indices for triangle in mesh.triangles]))
        model.endModel()
        yield model, origin * placement(solid.mesh_poses[index])


class World:
    def __init__(self, urdf):
        robot = fromstring(urdf)
        for link in robot.findall("link"):
            for shape in link.findall("collision"):
                if (mesh := shape.find("geometry/mesh")) is not None:
                    url = mesh.get("filename")
                    mesh.set("filename", unquote(url))
                    if "://" not in url or " " in url:  # it says so, and goes on
                        link.remove(shape)
        urdf = tostring(robot, encoding="unicode")
        self._model = pin.buildModelFromXML(urdf)
        self._data = self._model.createData()
        self._links = pin.buildGeomFromUrdfString(self._model, urdf, pin.GeometryType.COLLISION)
        self.held = None
        self.clear()

    def clear(self):
        self.things, self.balls = [], np.empty((0, 4))

    def add(self, solid):
        self._pose({})
        frame = self._frame(solid.header.frame_id)
        self.things += [(shape, frame * at) for shape, at in shapes(solid)]
        self.balls = np.array([_ball(*thing) for thing in self.things])

    def hold(self, solid):
        self.held = solid and (solid.header.frame_id, list(shapes(solid)))

    def touches(self, positions):
        self._pose(positions)
        parts = [
            (link.geometry, self._data.oMi[link.parentJoint] * link.placement)
            for link in self._links.geometryObjects
            if link.parentJoint
        ]
        if self.held:
            parts += [(shape, self._frame(self.held[0]) * at) for shape, at in self.held[1]]
        for part in parts:
            *centre, radius = _ball(*part)
            near = np.linalg.norm(self.balls[:, :3] - centre, axis=1) < self.balls[:, 3] + radius
            if any(_collide(part, self.things[index]) for index in np.flatnonzero(near)):
                return True
        return False

    def _pose(self, positions):
        configuration = pin.neutral(self._model)
        for joint, position in positions.items():
            configuration[self._model.idx_qs[self._model.getJointId(joint)]] = position
        pin.framesForwardKinematics(self._model, self._data, configuration)

    def _frame(self, link):
        return self._data.oMf[self._model.getFrameId(link, pin.FrameType.BODY)]


def _ball(shape, at):
    if shape.aabb_radius <= 0:
        shape.computeLocalAABB()
    return [*at.act(shape.aabb_center), shape.aabb_radius]


def _collide(a, b):
    at_a, at_b = (coal.Transform3s(at.rotation, at.translation) for _, at in (a, b))
    return coal.collide(a[0], at_a, b[0], at_b, coal.CollisionRequest(), coal.CollisionResult())
