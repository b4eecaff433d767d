"""The taggers that a run can use, and how one is started."""
