"""What a tree says beyond its blocks. The whole-document checks hold these against a spec, and diff compares them."""
