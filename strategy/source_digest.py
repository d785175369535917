"""What tells one state of this package's code from another, for everything that caches results."""

import hashlib
from functools import cache
from pathlib import Path


@cache
def source_digest(folder: Path = Path(__file__).parent) -> str:
    """Sixteen hex digits, which change with the name or the text of any source file."""
    digest = hashlib.sha256()
    for name in sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*.py")):
        digest.update(f"{name}\0{(folder / name).read_text('utf-8')}\0".encode())
    return digest.hexdigest()[:16]
