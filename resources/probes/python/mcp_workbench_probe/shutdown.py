"""Finds the crash behind a server that lingers, waiting for a task or thread that never ends."""

from __future__ import annotations

from .errors import entries, likeliest_first
from .exits import ending_error
from .frames import Frame
from .strands import Strand


def fatal_frames(strands: list[Strand]) -> list[Frame]:
    """Where the error was raised, if one is ending the process."""
    main_frames = [frame for strand in strands if strand.is_main_thread for frame in strand.frames]
    if not any(map(_cleans_up, main_frames)):
        return []
    in_flight = (f.locals.get("exc_val") for f in main_frames if f.runs("asyncio.runners", "__exit__"))
    for error in likeliest_first(next(in_flight, None) or ending_error(), set()):
        frames = [Frame(entry.tb_frame, entry.tb_lasti, entry.tb_lineno) for entry in entries(error)]
        if any(frame.origin for frame in frames):
            return frames
    return []


def _cleans_up(frame: Frame) -> bool:
    return frame.runs("asyncio.runners", "close", "_cancel_all_tasks") or frame.runs("threading", "_shutdown")
