"""Pages as pixels. The only use of PyMuPDF beside the reader's last resort for undecoded text."""

from tagcorpus.engine.rendering.compare import describe_difference, page_digests
from tagcorpus.engine.rendering.raster import DPI, render_png, renderer_version

__all__ = ["DPI", "describe_difference", "page_digests", "render_png", "renderer_version"]
