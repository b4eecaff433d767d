"""Pages as pixels. MuPDF sees a document only here, in a process whose time and memory are bounded."""

from tagcorpus.engine.rendering.compare import describe_difference, page_digests
from tagcorpus.engine.rendering.raster import DPI, open_renderer, renderer_version

__all__ = ["DPI", "describe_difference", "open_renderer", "page_digests", "renderer_version"]
