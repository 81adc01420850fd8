format_version: 1
source: Views of objects, named by whoever taught them
objects:
  pin:
    crops: pin-cad889.webp
    size: [0.0473, 0.0159, 0.0159]
    synonyms: []
    plans: pin-cad889.npz
  bush:
    crops: bush-9ec724.webp
    size: [0.0299, 0.0294, 0.02]
    synonyms: []
    plans: bush-9ec724.npz
  block:
    crops: block-c759f8.webp
    size: [0.034, 0.024, 0.018]
    synonyms: []
    plans: block-c759f8.npz
  hub:
    crops: hub-f6b344.webp
    size: [0.0397, 0.0386, 0.028]
    synonyms: []
    plans: hub-f6b344.npz
  angle:
    crops: angle-558a15.webp
    size: [0.0417, 0.026, 0.028]
    synonyms: []
    plans: angle-558a15.npz
