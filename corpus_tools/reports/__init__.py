"""Typed reports, their comparison with a baseline, and the gates."""
