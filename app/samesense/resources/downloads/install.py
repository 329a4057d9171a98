"""Installs one model: fetch, check and convert out of sight, then move into place in one step."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from samesense.errors import UnavailableError
from samesense.resources.catalogue import Model
from samesense.resources.downloads.recipes import Recipe
from samesense.resources.receipt import find_damage, sha256, write_receipt

logger = logging.getLogger(__name__)

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
LONGEST_REASON = 160


def install(recipe: Recipe, root: Path) -> bool:
    """Returns whether there was anything to do. A sound install needs no network and no writing."""
    model = recipe.model
    with _reporting(model, root):
        if is_sound(model, root):
            return False
        _create(root)
        with _lock(model, root):
            if is_sound(model, root):  # the download we waited for has installed it
                return False
            with _workshop(model, root) as workshop:
                _replace(recipe, root, workshop)
    return True


def is_sound(model: Model, root: Path) -> bool:
    with _reporting(model, root):
        return find_damage(model.folder(root), model.layout, thorough=True) is None


@contextmanager
def _reporting(model: Model, root: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"Cannot install {model.name} in {root}: {error.strerror or error}. "
            "Mend that, or set SAMESENSE_MODELS to another folder."
        ) from error


def _create(root: Path) -> None:
    if not root.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o755)


@contextmanager
def _lock(model: Model, root: Path) -> Iterator[None]:
    """The system frees the lock when its holder dies, so a killed download blocks nobody."""
    lock = FileLock(root / f".{model.name}.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        logger.info("%s: waiting for another download", model.name)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def _workshop(model: Model, root: Path) -> Iterator[Path]:
    """Beside the destination, since only a move within one file system is atomic."""
    folder = root.resolve() / f".{model.name}.partial"
    _empty(folder)  # a killed download leaves its files here
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)


def _replace(recipe: Recipe, root: Path, workshop: Path) -> None:
    model, destination = recipe.model, recipe.model.folder(root)
    if destination.exists():
        damage = find_damage(destination, model.layout, thorough=True)
        logger.info("%s: installing again, because %s", model.name, damage)
    fetched, built = workshop / "fetched", workshop / "built"
    _fetch(recipe, fetched, workshop / "scratch")
    logger.info("%s: checksums match, installing", model.name)
    built.mkdir()
    recipe.build(fetched, built)
    write_receipt(built, model.layout)
    for path in (built, *built.rglob("*")):  # a service often runs under another account
        path.chmod(0o755 if path.is_dir() else 0o644)
    if destination.exists():
        destination.rename(workshop / "damaged")
    built.rename(destination)


def _fetch(recipe: Recipe, target: Path, scratch: Path) -> None:
    name = recipe.model.name
    problems = []
    for source in recipe.sources:
        _empty(target)
        _empty(scratch)
        logger.info("%s: fetching from %s", name, source.name)
        try:
            source.fetch(recipe.checksums, target, scratch)
        except Exception as error:  # the three clients share no narrower class
            if isinstance(error, OSError) and error.errno in DISK_FULL:
                raise
            problem = _reason(error)
        else:
            if not (wrong := _wrong_file(recipe, target)):
                return
            problem = f"{wrong} is missing or has the wrong checksum"
        problems.append(f"{source.name}: {problem}")
        if source is not recipe.sources[-1]:
            logger.info("%s: %s failed (%s)", name, source.name, problem)
    raise UnavailableError(
        f"Could not download {name} ({'; '.join(problems)}). Check the network and run the "
        "command again, or copy the models' folder from another machine."
    )


def _wrong_file(recipe: Recipe, folder: Path) -> str | None:
    for file, checksum in recipe.checksums.items():
        if not (folder / file).is_file() or sha256(folder / file) != checksum:
            return file
    return None


def _reason(error: BaseException) -> str:
    """The innermost cause, such as "Connection refused", without the clients' wrapping."""
    while cause := error.__cause__ or (None if error.__suppress_context__ else error.__context__):
        error = cause
    if isinstance(error, TimeoutError):
        return "timed out"
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return text.splitlines()[0][:LONGEST_REASON]
