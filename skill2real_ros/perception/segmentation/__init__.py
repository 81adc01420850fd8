"""From depth images to the work surface and the things on it."""

from skill2real_ros.perception.segmentation.cloud import POINT_SPACING, Cloud, Cluster, Segmenter
from skill2real_ros.perception.segmentation.foreground import segment
from skill2real_ros.perception.segmentation.fusion import by_convexity, by_footprint

__all__ = [
    "POINT_SPACING",
    "Cloud",
    "Cluster",
    "Segmenter",
    "by_convexity",
    "by_footprint",
    "segment",
]
