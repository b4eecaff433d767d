"""Draw a sample of each code's faults on their pages, for someone to judge.

    python benchmarks/inspect_precision.py OUT FOLDER... --seed 1

Each code gets OUT/CODE.png, with up to ten numbered faults. They are taken from each producer in turn, which is the
part of a file's name before its first hyphen, and from each of its files in turn.
"""

import argparse
import json
import subprocess
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import zip_longest
from pathlib import Path
from random import Random

import pymupdf
from inspect_seeded import inspected
from mutation_sweep import selected_files

from tagcorpus.engine.faults import Fault
from tagcorpus.engine.readers import read_document

SAMPLE = 10
WIDTH, HEIGHT, CAPTION = 760, 300, 42
"""Of one fault's panel, in pixels."""

VERAPDF_RULES = {
    "artifact_nested": "7.1-1 7.1-2",
    "untagged_text": "7.1-3",
    "untagged_graphics": "7.1-3",
    "unmapped_role": "7.1-5",
    "role_map_broken": "7.1-6 7.1-7",
    "title_not_shown": "7.1-9 7.1-10",
    "not_marked": "6.2-1",
    "no_lang": "7.2-2 7.2-34",
    "table_parts_misplaced": " ".join(f"7.2-{n}" for n in (*range(3, 17), *range(36, 40))),
    "list_parts_misplaced": " ".join(f"7.2-{n}" for n in (17, 18, 19, 20, 26, 27, 28, 40)),
    "table_ragged_rows": "7.2-15 7.2-41 7.2-42 7.2-43",
    "figure_without_alt": "7.3-1",
    "heading_level_skip": "7.4.2-1",
    "mixed_headings": "7.4.4-1 7.4.4-2 7.4.4-3",
    "headers_undetermined": "7.5-1 7.5-2",
    "formula_without_alt": "7.7-1",
    "note_without_id": "7.9-1 7.9-2",
    "annotation_untagged": "7.18.1-1",
    "annotation_without_description": "7.18.1-2",
    "field_broken": "7.18.1-3 7.18.4-2",
    "tab_order": "7.18.3-1",
    "field_missing": "7.18.4-1",
    "link_missing": "7.18.5-1",
    "link_broken": "7.18.5-1",
    "link_without_description": "7.18.5-2",
}
"""The rules of veraPDF's profile for PDF/UA-1 that say the same as a code."""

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


def print_second_opinions(samples: Mapping[str, Sequence[Found]]) -> None:
    """For each error, how many of its sample are in a file that breaks the same rule for veraPDF."""
    samples = {code: chosen for code, chosen in samples.items() if code in VERAPDF_RULES}
    paths = sorted({str(path) for chosen in samples.values() for path, _ in chosen})
    command = ["verapdf", "--flavour", "ua1", "--format", "json", "--maxfailuresdisplayed", "1", *paths]
    broken = defaultdict(set)
    for job in json.loads(subprocess.run(command, capture_output=True, check=False).stdout)["report"]["jobs"]:
        for result in job.get("validationResult", ()):
            rules = result["details"]["ruleSummaries"]
            broken[Path(job["itemDetails"]["name"]).resolve()] = {
                f"{e['clause']}-{e['testNumber']}" for e in rules
            }
    for code, sampled in samples.items():
        chosen = [each for each in sampled if each[0].resolve() in broken]  # It cannot check every file.
        others = [
            each for each in chosen if broken[each[0].resolve()].isdisjoint(VERAPDF_RULES[code].split())
        ]
        print(f"{code}: veraPDF agrees on {len(chosen) - len(others)} of {len(chosen)}")
        for path, fault in others:
            print(f"  {path.stem} p{fault.page}: {fault.message}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("out", type=Path)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--max-pages", type=int, help="skip longer files")
    parser.add_argument("--verapdf", action="store_true", help="ask veraPDF about the errors")
    parser.set_defaults(file=None, every=1)
    options = parser.parse_args()
    by_code = defaultdict(list)
    for folder in options.folders:
        options.folder = folder
        for path in selected_files(options):
            for fault in inspected(read_document(path)).values():
                by_code[fault.code].append((path, fault))
    options.out.mkdir(parents=True, exist_ok=True)
    samples = {code: sample(found, Random(f"{options.seed} {code}")) for code, found in by_code.items()}
    if options.verapdf:
        print_second_opinions(samples)
    for code, found in sorted(by_code.items()):
        chosen = samples[code]
        write_sheet(chosen, options.out / f"{code}.png")
        print(f"{code}: {len(found)} faults in {len({path for path, _ in found})} files")
        for number, (path, fault) in enumerate(chosen, 1):
            print(f"  {number}. {path.parent.name}/{path.stem} p{fault.page}: {fault.message}")


if __name__ == "__main__":
    main()
