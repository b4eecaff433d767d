"""No tree, however senseless, makes an inspection fail."""

from random import Random

import pytest

from support.trees import document, el, image, text
from tagcorpus.engine.evaluation.registry import default_registry
from tagcorpus.engine.model import Annotation, Content, roles

ROLES = [*sorted(roles.STANDARD), *["P", "H1", "H2", "L", "LI", "Table", "TR", "TD", "TH"] * 4, "Odd"]
TEXTS = [
    *(
        "",
        " ",
        "\u200b",
        "\x00",
        "\ufffd",
        "\x85",
        "\ufdd0",
        "•",
        "• a",
        "1.",
        "2. b",
        "²",
        "(3",
        "12",
        "٣",
        "Page 2",
    ),
    *(
        "Table 1: Fares",
        "Figure 2.",
        "1.1 Fares",
        "and so on,",
        "𝑥 = 1",
        "העצים פרחו",
        "用品の店",
        "a   b   c",
    ),
    "The boats leave from the north pier every day of the week.",
]


def leaf(random):
    page, x, y = (
        random.randint(1, 2),
        random.choice([0, 72, 90, 320]),
        random.choice([5, 100, 588, 600, 612, 780]),
    )
    if random.random() < 0.1:
        return Annotation(
            random.choice(["Link", "Widget", "Ink"]), page, box=random.choice([None, (x, y, x + 9, y + 9)])
        )
    if random.random() < 0.15:
        return image(
            (x, y, x + random.choice([0, 200]), y + random.choice([0, 1, 90])),
            page,
            random.choice(["image", "path"]),
        )
    (run,) = text(random.choice(TEXTS), x, y, page, size=random.choice([0, 6, 10, 10, 10, 20])).runs
    return Content(page, (run._replace(style=run.style._replace(angle=random.choice([0] * 9 + [90]))),))


def element(random, depth, role=None):
    role = role or random.choice(ROLES)
    usual = {"Table": "TR", "TR": random.choice(["TD", "TH"]), "L": "LI"}.get(role)
    kids = [
        element(random, depth - 1, usual) if usual or (depth > 0 and random.random() < 0.3) else leaf(random)
        for _ in range(random.randint(0, 4))
    ]
    fields = random.choice(
        [{}] * 8 + [{"lang": "fi"}, {"lang": ""}, {"alt": "x"}, {"actual_text": ""}, {"RowSpan": 2}]
    )
    return el(role, *kids, **fields)


@pytest.mark.parametrize("seed", range(8))
def test_every_inspection_gives_faults_with_distinct_subjects(seed):
    random, inspect = Random(seed), default_registry().inspect
    for _ in range(20):
        made = document(
            *(element(random, 2) for _ in range(random.randint(1, 12))),
            outside=[leaf(random) for _ in range(3)],
            ua_part=random.choice([None, 1, 2]),
        )
        for code in inspect.levels:
            subjects = [fault.subject for fault in inspect.faults_of(code, made.view())]
            assert len(subjects) == len(set(subjects)), code
