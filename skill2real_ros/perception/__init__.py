"""From RGB-D images to things: segmentation, recognition and measurement."""
