"""Draw a sample of each code's faults on their pages, for someone to judge.

    python benchmarks/inspect_precision.py OUT FOLDER... --seed 1

Each code gets OUT/CODE.png, with up to ten numbered faults. They are taken from each producer in turn, which is the
part of a file's name before its first hyphen, and from each of its files in turn.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from pathlib import Path
from random import Random

import pymupdf

from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.faults import Fault
from tagcorpus.engine.readers import read_document

SAMPLE = 10
WIDTH, HEIGHT, CAPTION = 760, 300, 42
"""Of one fault's panel, in pixels."""

Found = tuple[Path, Fault]


def in_turn(groups: Iterable[list], random: Random) -> list:
    groups = list(groups)
    random.shuffle(groups)
    return [each for row in zip_longest(*groups) for each in row if each is not None]


def sample(found: Sequence[Found], random: Random) -> list[Found]:
    producers = defaultdict(lambda: defaultdict(list))
    for path, fault in random.sample(found, len(found)):
        producers[path.parent, path.stem.partition("-")[0]][path].append((path, fault))
    return in_turn((in_turn(files.values(), random) for files in producers.values()), random)[:SAMPLE]


def excerpt(path: Path, fault: Fault) -> pymupdf.Pixmap:
    """The fault's first place outlined in red, and its others in blue, with what is around them."""
    with pymupdf.open(path) as pdf:
        page = pdf[(fault.page or 1) - 1]
        height = page.rect.height
        places = [place.box for place in fault.places if place.box and place.page == fault.page]
        boxes = [pymupdf.Rect(x0 - 2, height - y1 - 2, x1 + 2, height - y0 + 2) for x0, y0, x1, y1 in places]
        clip = page.rect
        if boxes:
            middle, reach = (boxes[0].tl + boxes[0].br) / 2, max(110, page.rect.width / 6)
            around = pymupdf.Rect(
                middle.x - 3 * reach, middle.y - reach, middle.x + 3 * reach, middle.y + reach
            )
            clip = boxes[0] | around
            clip = clip & page.rect if clip.intersects(page.rect) else page.rect
        page.wrap_contents()
        for number, box in enumerate(boxes):
            page.draw_rect(box * page.derotation_matrix, color=(0, 0, 1) if number else (1, 0, 0))
        zoom = min(WIDTH / clip.width, HEIGHT / clip.height)
        return page.get_pixmap(matrix=pymupdf.Matrix(zoom, zoom), clip=clip)


def write_sheet(chosen: Sequence[Found], target: Path) -> None:
    with pymupdf.open() as pdf:
        sheet = pdf.new_page(width=2 * WIDTH, height=(len(chosen) + 1) // 2 * (HEIGHT + CAPTION))
        for number, (path, fault) in enumerate(chosen):
            x, y = number % 2 * WIDTH, number // 2 * (HEIGHT + CAPTION)
            caption = f"{number + 1}. {path.parent.name}/{path.stem} p{fault.page}: {fault.message[:170]}"
            sheet.insert_textbox(
                (x, y, x + WIDTH - 10, y + 2 * CAPTION), caption, fontsize=13, color=(0, 0.4, 0)
            )
            sheet.insert_image(
                (x, y + CAPTION, x + WIDTH - 10, y + CAPTION + HEIGHT), pixmap=excerpt(path, fault)
            )
        sheet.get_pixmap().save(target)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    by_code = defaultdict(list)
    for path in (path for folder in options.folders for path in sorted(folder.glob("*.pdf"))):
        for fault in default_registry().inspect.faults(read_document(path).view()):
            by_code[fault.code].append((path, fault))
    options.out.mkdir(parents=True, exist_ok=True)
    for code, found in sorted(by_code.items()):
        write_sheet(sample(found, Random(f"{options.seed} {code}")), options.out / f"{code}.png")
        print(f"{code}: {len(found)} faults in {len({path for path, _ in found})} files")


if __name__ == "__main__":
    main()
