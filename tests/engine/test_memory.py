import weakref

from tagcorpus.engine.memory import collect_new, paused_collection


class Cycle:
    def __init__(self):
        self.itself = self


def test_new_garbage_is_freed_at_once_and_older_garbage_in_the_end():
    with paused_collection():
        kept = Cycle()
        new, older = weakref.ref(Cycle()), weakref.ref(kept)
        collect_new()
        assert new() is None
        del kept
        for _ in range(60):
            collect_new()
        assert older() is None
