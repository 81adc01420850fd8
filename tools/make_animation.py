"""Turn an episode's video into a small looping WebP. The README's is from these two commands:

skill2real run --scene tabletop:sort --out runs/sorting
python tools/make_animation.py runs/sorting docs/images/sorting.webp
"""

import argparse
import json
import textwrap
from pathlib import Path

import av
from PIL import Image, ImageDraw, ImageFont

RATE = 10  # frames a second
PAUSE = 1500  # milliseconds on the last frame
MOST_BYTES = 1_000_000
LINE = 20  # pixels


def captioned(image: Image.Image, instruction: str, note: str) -> Image.Image:
    lines = textwrap.wrap(f'"{instruction}"', image.width // 7)
    whole = Image.new("RGB", (image.width, image.height + LINE * (len(lines) + 1) + 8), "#202428")
    whole.paste(image)
    draw, font = ImageDraw.Draw(whole), ImageFont.load_default(14)
    for number, line in enumerate([*lines, note]):
        color = "white" if number < len(lines) else "#a8b0b8"
        draw.text((8, image.height + 5 + LINE * number), line, color, font)
    return whole


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="The --out of `skill2real run --scene`")
    parser.add_argument("out", type=Path)
    parser.add_argument("--speed", type=int, default=3, help="Times as fast as simulated time")
    given = parser.parse_args()
    if not (videos := list(given.run.rglob("*.mp4"))):
        parser.error(f"{given.run} holds no video")
    record = json.loads((given.run / "episodes.jsonl").read_text().splitlines()[0])
    with av.open(videos[0]) as video:
        step = max(1, round(given.speed * video.streams.video[0].average_rate / RATE))
        images = [frame.to_image() for frame in video.decode(video=0)]
    note = f"Simulated, at {given.speed} times the speed, without the time to compute"
    frames = [captioned(image, record["instruction"], note) for image in images[::step]]
    frames.append(captioned(images[-1], record["instruction"], f"Robot: {record['verdict']}"))
    durations = [1000 // RATE] * (len(frames) - 1) + [PAUSE]
    frames[0].save(
        given.out, "WEBP", save_all=True, append_images=frames[1:], duration=durations, quality=55
    )
    if (size := given.out.stat().st_size) > MOST_BYTES:
        parser.error(f"{given.out} has {size:,} bytes; raise --speed to keep it under 1 MB")


if __name__ == "__main__":
    main()
