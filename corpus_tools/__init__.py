"""Tools over documents and corpora: drafting, storing, running, mutating, measuring."""
