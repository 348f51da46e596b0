"""What the server holds after a full collection. Unlike resident memory, it leaves out pages that are free."""

import gc
import sys

# Small objects live in Python's own arenas, of which only a count is to be had.
SMALL_OBJECT_BYTES = 72
# The places of hblkhd and uordblks among the ten fields of glibc's mallinfo2.
FIELDS, MAPPED, IN_USE = 10, 4, 7


def malloc_reader():
    import ctypes

    class Usage(ctypes.Structure):
        _fields_ = [("fields", ctypes.c_size_t * FIELDS)]

    read = ctypes.CDLL(None).mallinfo2
    read.restype = Usage
    return read


try:
    read_malloc = malloc_reader()
except Exception:  # Only glibc has it.
    read_malloc = None


def live_bytes() -> int:
    """0 where it cannot be known. The collection still takes the garbage out of resident memory."""
    gc.collect()
    if read_malloc is None:
        return 0
    fields = read_malloc().fields
    return fields[MAPPED] + fields[IN_USE] + SMALL_OBJECT_BYTES * sys.getallocatedblocks()
