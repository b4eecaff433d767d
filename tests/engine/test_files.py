import errno
from pathlib import Path

import pytest

from tagcorpus.engine.errors import InputError, LimitError, OutputError
from tagcorpus.engine.files import read_bytes, write_whole


@pytest.mark.parametrize("error", [OSError(errno.ENOSPC, "No space left on device"), KeyboardInterrupt()])
def test_a_write_that_fails_halfway_leaves_the_old_file_and_nothing_else(tmp_path, monkeypatch, error):
    target = tmp_path / "spec.yaml"
    target.write_text("old")

    def half(path, data):
        path.write_text("ne")
        raise error

    monkeypatch.setattr(Path, "write_bytes", half)
    with pytest.raises(OutputError if isinstance(error, OSError) else KeyboardInterrupt):
        write_whole(target, "new")
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("spec.yaml", "old")]


def test_a_write_goes_through_a_link_and_keeps_the_mode(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_text("old")
    real.chmod(0o600)
    link.symlink_to(real)
    write_whole(link, "new")
    assert (link.is_symlink(), real.read_text(), real.stat().st_mode & 0o777) == (True, "new", 0o600)


def test_reading_names_the_cause(tmp_path):
    (tmp_path / "big").write_bytes(b"12345")
    assert read_bytes(tmp_path / "big", 5) == b"12345"
    with pytest.raises(LimitError, match="limit of 4 bytes"):
        read_bytes(tmp_path / "big", 4)
    with pytest.raises(InputError, match="is a folder"):
        read_bytes(tmp_path)
