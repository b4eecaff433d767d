import math
import random

import pytest

from tagcorpus.engine.box_index import BoxIndex


def random_box(chance):
    x, y = chance.randint(-300, 600), chance.randint(-300, 600)
    return x, y, x + chance.choice([0, 1, 4, 8, 90, 700]), y + chance.choice([0, 0.5, 8, 16, 400])


@pytest.mark.parametrize("count", [100, 1500])
@pytest.mark.parametrize("seed", range(5))
def test_it_finds_what_looking_at_each_box_finds(seed, count):
    chance = random.Random(seed)
    boxes = [random_box(chance) for _ in range(count)]
    index = BoxIndex((box, number) for number, box in enumerate(boxes))
    for x0, y0, x1, y1 in [*(random_box(chance) for _ in range(50)), (-math.inf, 0, math.inf, 10)]:
        touched = [
            n
            for n, box in enumerate(boxes)
            if box[0] <= x1 and x0 <= box[2] and box[1] <= y1 and y0 <= box[3]
        ]
        assert index.touching((x0, y0, x1, y1)) == touched
