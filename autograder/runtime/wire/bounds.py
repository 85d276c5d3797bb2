"""How much may cross in one message, and each limit that the judge can meet."""

import enum

from autograder.runtime.wire.frames import WireError

MOST_BYTES = 256 * 2**20
MOST_TREE_BYTES = 32 * 2**20  # of those, what is not packed into buffers
MOST_ITEMS = 20_000_000
ITEMS_PER_CONTAINER = 5  # by the memory that an empty one takes
MOST_DEPTH = 200  # of tuples and of what libraries' values hold; lists, dicts and sets are linked instead
MOST_PRINTED = 2**20


class Limit(enum.Enum):
    """Why the judge could not tell, in words for staff."""

    BYTES = f"A value is larger than the {MOST_BYTES >> 20} MB that can cross to the judge."
    TREE = f"A value has more than the {MOST_TREE_BYTES >> 20} MB of separate objects that can cross to the judge."
    ITEMS = f"A value has more than the {MOST_ITEMS:,} items that can cross to the judge."
    DEPTH = f"A value is nested deeper than the {MOST_DEPTH} levels that can cross to the judge."
    PRINTED = f"The answer printed more than the {MOST_PRINTED:,} characters that can cross to the judge."
    UNREADABLE = "A value could not cross between the submission and the judge."
    TEST_OBJECT = "The test passes an object of its own that cannot leave the judge."
    CHANGE = "The answer changed an argument in a way that the judge cannot copy."
    OPAQUE = "The answer is a table or an array of a kind that cannot cross to the judge."
    OPERATOR = "The test compares or combines one of the submission's own objects with a plain value."
    MEMBERSHIP = "The test asks whether one of the submission's own objects contains a value."
    ATTRIBUTE = "The test uses an attribute of the submission's own object that the judge does not read."
    SUBCLASS = "The test derives a class from one of the submission's."
    CONTROL = "The answer would end a loop of the test's, or swallow one of its exceptions."


class LimitError(WireError):
    def __init__(self, limit: Limit) -> None:
        super().__init__(limit.value)
        self.limit = limit


def require(condition: object, limit: Limit = Limit.UNREADABLE) -> None:
    if not condition:
        raise LimitError(limit)
