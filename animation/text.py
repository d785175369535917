"""Users' text, as Unicode or as Windows saves it."""

import math

from charset_normalizer import from_bytes

NOT_TEXT = "not UTF-8, UTF-16 or Windows-1252 text; save it as UTF-8"

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def decoded(data: bytes) -> str:
    """The text without its byte-order mark. Raises UnicodeError if no encoding fits.

    Tables look too messy for the library's own ranking, which can put Windows-1252 above good
    UTF-8. So every reading is kept, and the likeliest encoding wins.
    """
    readings = from_bytes(
        data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    if not readings:
        raise UnicodeError(NOT_TEXT)
    return str(min(readings, key=lambda reading: reading.encoding == "cp1252"))
