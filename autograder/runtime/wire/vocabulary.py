"""How a student's process shows the supervisor where it is."""

import struct

# Where the student's process is: cell, statement, line, and the limit that it has met, if any.
PROGRESS = struct.Struct("<iii12s")
