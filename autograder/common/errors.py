"""The two ways in which a command can go wrong."""


class InputError(Exception):
    """Something that the user can put right. The message says what, and is shown without a traceback."""


class GraderError(Exception):
    """A failure of ours or of the machine. It is never recorded as a student's zero."""
