"""One spec for every invoice, whoever renders it. Run it with `pytest examples/invoice`."""

import json
from decimal import Decimal
from pathlib import Path

import jinja2
import pytest
import typst
import weasyprint

HERE = Path(__file__).parent


def euros(amount):
    return f"{'-' if amount < 0 else ''}€{abs(amount):,.2f}"


def invoice(count, notes=""):
    stays = [(f"Berth {n}", n % 4 + 1, Decimal("12.50") * (n % 7 + 1)) for n in range(1, count + 1)]
    rows = [
        {"item": item, "nights": nights, "rate": euros(rate), "amount": euros(nights * rate)}
        for item, nights, rate in stays
    ]
    total = euros(sum(nights * rate for _, nights, rate in stays))
    return {
        "number": "2031-17",
        "customer": "Gull & Tern Charters",
        "rows": rows,
        "total": total,
        "notes": notes,
    }


def with_weasyprint(template, data):
    html = jinja2.Template(template, autoescape=True).render(data)
    return weasyprint.HTML(string=html).write_pdf(pdf_variant="pdf/ua-1")


def with_typst(template, data):
    inputs = {"data": json.dumps(data)}
    return typst.compile(
        template.encode(), sys_inputs=inputs, pdf_standards=["ua-1"], ignore_system_fonts=True
    )


PRODUCERS = {"invoice.html": with_weasyprint, "invoice.typ": with_typst}


@pytest.mark.parametrize("template", PRODUCERS)
@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(
    ("count", "notes"), [(1, ""), (3, "Pay within 30 days."), (60, "Thank you for staying.")]
)
def test_invoice(assert_tags, template, paper, count, notes):
    data = invoice(count, notes)
    pdf = PRODUCERS[template]((HERE / template).read_text(encoding="utf-8"), {**data, "paper": paper})
    assert_tags(pdf, "invoice.yaml", data=data)
