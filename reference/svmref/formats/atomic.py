"""Writing a file so that a reader sees the old content or the new, never a part."""

import os
import secrets
import shutil
from pathlib import Path

from svmref.errors import InputError


def write_atomically(path: str | os.PathLike[str], content: str | bytes) -> None:
    """Replace the file at `path` with `content`; text is written as UTF-8, newlines as given.

    A link is followed, and a device or pipe such as /dev/stdout is written to, not replaced.
    """
    data = content.encode("utf-8", "backslashreplace") if isinstance(content, str) else content
    target = Path(path)
    try:
        if target.exists() and not target.is_file():
            target.write_bytes(data)
        else:
            _replace(Path(os.path.realpath(target)), data)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from error


def require_writable(path: str | os.PathLike[str]) -> None:
    """Refuse now a path that `write_atomically` would refuse only after a long run."""
    target = Path(path)
    if target.is_dir():
        raise InputError(f"cannot write {path}: it is a folder")
    if target.exists() and not target.is_file():
        return
    folder = Path(os.path.realpath(target)).parent
    if not folder.is_dir():
        raise InputError(f"cannot write {path}: the folder {folder} does not exist")
    if not os.access(folder, os.W_OK):
        raise InputError(f"cannot write {path}: permission denied")


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".svmref-{secrets.token_hex(8)}.tmp")
    try:
        with draft.open("xb") as stream:
            stream.write(data)
            stream.flush()
            os.fsync(stream.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        os.replace(draft, target)
    finally:
        draft.unlink(missing_ok=True)
