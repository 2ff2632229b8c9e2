"""Keeping `--output` away from what the command reads, and from anybody's work."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from mbpes.errors import UsageError

force_option = click.option("--force", is_flag=True, help="Let --output replace an existing file.")


def refuse_overwriting(
    output: Path | None, data: str | None, *rules: str | Path | None, force: bool
) -> None:
    """`data` is a file, a folder of recordings, or `-`."""
    if output is None or not output.is_file():
        return
    from mbpes.api.sources import is_database

    is_source = any(_is_source(output, Path(each)) for each in rules if each)
    if is_source or (data and _is_read(output, data)):
        raise UsageError(f"--output would overwrite {output}, which is being read.")
    if is_database(output):
        raise UsageError(f"--output would overwrite {output}, which holds rules or stored cases.")
    if not force and output.stat().st_size and not _is_as_written(output):
        raise UsageError(f"--output would overwrite {output}. Name another file, or add --force.")


def remember_output(output: Path | None) -> None:
    """Let this command replace the file again, for as long as nobody changes it."""
    with suppress(OSError):  # Without the receipt, the next run only needs --force.
        if output and output.is_file():
            receipt = _receipt(output)
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.write_bytes(_fingerprint(output))


def _is_as_written(output: Path) -> bool:
    with suppress(OSError):
        return _receipt(output).read_bytes() == _fingerprint(output)
    return False


def _receipt(output: Path) -> Path:
    """Kept apart, since a mark within the file would stay there through a user's edits."""
    from hashlib import sha256

    from platformdirs import user_cache_path

    name = sha256(os.fsencode(output.resolve())).hexdigest()
    return user_cache_path("mbpes", appauthor=False) / "outputs" / name


def _fingerprint(output: Path) -> bytes:
    from hashlib import file_digest

    with output.open("rb") as file:
        digest = file_digest(file, "sha256").hexdigest()
    return f"{click.get_current_context().command.name} {digest}".encode()


def _is_source(output: Path, source: Path) -> bool:
    from mbpes.kb.files import SUFFIX

    if source.is_dir():
        target = output.resolve()
        return target.suffix.lower() == SUFFIX and target.parent.samefile(source)
    return source.is_file() and output.samefile(source)


def _is_read(output: Path, given: str) -> bool:
    with suppress(OSError):  # It names a domain or a data set, or the stream is no file.
        if given == "-":
            return os.path.samestat(output.stat(), os.fstat(sys.stdin.fileno()))
        path = Path(given)
        if path.is_dir():
            return output.suffix.lower() != ".html" and path.resolve() in output.resolve().parents
        # A recording may be a pair of files that differ only in their ending.
        paired = path.suffix.lower() == ".cfg" and output.suffix.lower() == ".dat"
        return output.samefile(path.with_suffix(output.suffix) if paired else path)
    return False
