import io

import pikepdf
import pytest
from PIL import Image

from tagcorpus.engine.errors import InputError, PasswordError
from tagcorpus.engine.rendering import describe_difference, open_renderer, page_digests


def pdf(*contents, size=(72, 144), **saving):
    made = pikepdf.new()
    for content in contents:
        page = made.add_blank_page()
        page.MediaBox = [0, 0, *size]
        page.Contents = made.make_stream(content)
    buffer = io.BytesIO()
    made.save(buffer, **saving)
    return buffer.getvalue()


def render_png(data, page, dpi=100):
    with open_renderer(data) as renderer:
        return renderer.png(page, dpi)


SQUARE = b"18 36 18 18 re f"


def test_marks_change_no_pixel():
    plain, marked = pdf(SQUARE), pdf(b"/P <</MCID 0>> BDC " + SQUARE + b" EMC")
    assert describe_difference(plain, marked) is None
    assert page_digests(plain) == page_digests(marked) != page_digests(pdf(b""))


def test_a_difference_is_counted_and_placed():
    problem = describe_difference(pdf(b"", b""), pdf(b"", SQUARE))
    assert (problem.message, problem.page) == (
        "page 2 differs in 625 pixels at 100 dpi, within [18, 36, 36, 54]",
        2,
    )


def test_one_faint_pixel_in_one_channel_is_a_difference():
    problem = describe_difference(pdf(b""), pdf(b"1 1 .98 rg .72 0 0 .72 0 0 cm 5 5 1 1 re f"))
    assert "differs in 1 pixel at" in problem.message


def test_page_count_and_size_are_differences():
    assert describe_difference(pdf(b""), pdf(b"", b"")).message == "the page count is 2, not 1"
    turned = pdf(b"", size=(144, 72))
    assert describe_difference(pdf(b""), turned).message == "page 1 is 200×100 pixels, not 100×200"
    assert page_digests(turned) != page_digests(pdf(b""))


def test_png_shows_the_page():
    image = Image.open(io.BytesIO(render_png(pdf(SQUARE), 1, 72)))
    assert image.size == (72, 144)
    assert (image.getpixel((27, 99)), image.getpixel((5, 5))) == ((0, 0, 0), (255, 255, 255))


def test_a_huge_page_is_bounded():
    problem = describe_difference(pdf(b""), pdf(b"", size=(14_400, 14_400)))
    assert problem.message == "page 1 is 6325×6325 pixels, not 100×200"


def test_password():
    locked = pdf(SQUARE, encryption=pikepdf.Encryption(user="open", owner="owner"))
    assert page_digests(locked, password="open") == page_digests(pdf(SQUARE))
    for password, cause in ((None, "needs a password"), ("other", "the password is wrong")):
        with pytest.raises(PasswordError, match=f"locked: {cause}"):
            page_digests(locked, name="locked", password=password)


@pytest.mark.parametrize("data", [b"", b"words", b"%PDF-1.7\n"])
def test_what_is_no_pdf_is_an_error(data):
    with pytest.raises(InputError, match="bad: cannot be opened"):
        page_digests(data, name="bad")


def test_a_missing_page_is_an_error():
    with pytest.raises(InputError, match="has no page 0"):
        render_png(pdf(b""), 0)


def test_damaged_content_prints_nothing(capfd):
    assert len(page_digests(pdf(b"/Missing Do nonsense (open"))) == 1
    assert capfd.readouterr() == ("", "")
