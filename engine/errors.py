"""Everything that the library raises. A message is one sentence with the file and the cause."""


class TagcorpusError(Exception):
    """The base of every error; `exit_code` is what the command line ends with."""

    exit_code = 2


class InputError(TagcorpusError):
    """A file is missing, unreadable or not what it should be."""


class PasswordError(InputError):
    """An encrypted document was given no password, or a wrong one."""


class LimitError(InputError):
    """An input is past one of the limits."""


class OutputError(TagcorpusError):
    """A file could not be written."""


class UsageError(TagcorpusError):
    """An argument or a setting makes no sense."""


class UntaggedError(TagcorpusError):
    """The work needs a structure tree, and the document has none."""

    exit_code = 1


class CannotEvaluate(TagcorpusError):
    """Raised by a check that cannot decide. Its assertion fails, and nothing excuses that."""


class ReplayMiss(BaseException):
    """A replayed call has no recording. Not an `Exception`, so that a tagger's fallback cannot hide it."""
