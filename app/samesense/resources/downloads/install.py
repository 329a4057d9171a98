"""Installs a model: fetches, checks and converts it aside, then moves it into place at once."""

import errno
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from samesense.core.messages import Message
from samesense.errors import UnavailableError
from samesense.resources.catalogue import Model
from samesense.resources.downloads.recipes import Recipe
from samesense.resources.receipt import find_damage, sha256, write_receipt

logger = logging.getLogger(__name__)

DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
LONGEST_REASON = 160


def install(recipe: Recipe, root: Path) -> bool:
    """Installs or repairs a model, and returns whether that was needed.

    For an intact model it uses no network and writes nothing.
    """
    model = recipe.model
    with _reporting(model, root):
        if is_intact(model, root):
            return False
        _create(root)
        with _lock(model, root):
            if is_intact(model, root):  # the download we waited for has installed it
                return False
            with _staging_folder(model, root) as staging:
                _replace(recipe, root, staging)
    return True


def is_intact(model: Model, root: Path) -> bool:
    """Whether the model is installed, and every file has its recorded checksum."""
    with _reporting(model, root):
        return find_damage(model.folder(root), model.layout, thorough=True) is None


@contextmanager
def _reporting(model: Model, root: Path) -> Iterator[None]:
    """Turns a file system's failure or a missing package into an error that names the fix."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UnavailableError(
            "model_tools_missing", model=model.name, module=error.name
        ) from error
    except OSError as error:
        raise UnavailableError(
            "model_install_failed",
            model=model.name,
            folder=str(root),
            cause=error.strerror or str(error),
        ) from error


def _create(root: Path) -> None:
    if not root.is_dir():
        root.mkdir(parents=True, exist_ok=True)
        root.chmod(0o755)


@contextmanager
def _lock(model: Model, root: Path) -> Iterator[None]:
    """Lets one process install the model at a time. The lock is freed if its holder dies."""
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
def _staging_folder(model: Model, root: Path) -> Iterator[Path]:
    """An empty folder beside the destination, so that moving from there is atomic."""
    folder = root.resolve() / f".{model.name}.partial"
    _empty(folder)  # a killed download leaves its files here
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _empty(folder: Path) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(mode=0o700)


def _replace(recipe: Recipe, root: Path, staging: Path) -> None:
    model, destination = recipe.model, recipe.model.folder(root)
    if destination.exists():
        damage = find_damage(destination, model.layout, thorough=True)
        logger.info("%s: installing again, because %s", model.name, damage)
    fetched, built = staging / "fetched", staging / "built"
    _fetch(recipe, fetched, staging / "scratch")
    logger.info("%s: checksums match, installing", model.name)
    built.mkdir()
    recipe.build(fetched, built)
    write_receipt(built, model.layout)
    for path in (built, *built.rglob("*")):  # a service often runs under another account
        path.chmod(0o755 if path.is_dir() else 0o644)
    if destination.exists():
        destination.rename(staging / "damaged")
    built.rename(destination)


def _fetch(recipe: Recipe, target: Path, scratch: Path) -> None:
    """Tries each source in turn, until one has given all the files with the right checksums."""
    name = recipe.model.name
    problems = []
    for source in recipe.sources:
        _empty(target)
        _empty(scratch)
        logger.info("%s: fetching from %s", name, source.name)
        try:
            source.fetch(recipe.checksums, target, scratch)
        except ModuleNotFoundError:
            raise  # the network is not at fault
        except Exception as error:  # the three clients share no narrower class
            if isinstance(error, OSError) and error.errno in DISK_FULL:
                raise
            problem = _reason(error)
        else:
            wrong = _wrong_file(recipe, target)
            if wrong is None:
                return
            problem = Message("download_wrong_checksum", file=wrong)
        problems.append(problem.at(source.name))
        if source is not recipe.sources[-1]:
            logger.info("%s: %s failed (%s)", name, source.name, problem)
    listed = problems[0]
    for problem in problems[1:]:
        listed = Message("download_problems", earlier=listed, last=problem)
    raise UnavailableError("model_download_failed", model=name, problems=listed)


def _wrong_file(recipe: Recipe, folder: Path) -> str | None:
    for file, checksum in recipe.checksums.items():
        if not (folder / file).is_file() or sha256(folder / file) != checksum:
            return file
    return None


def _reason(error: BaseException) -> Message:
    """The innermost cause, such as "Connection refused", without the clients' wrapping."""
    while cause := _cause_of(error):
        error = cause
    if isinstance(error, UnavailableError):
        return error.message
    if isinstance(error, TimeoutError):
        return Message("download_timed_out")
    text = getattr(error, "strerror", None) or str(error) or type(error).__name__
    return Message("download_client_failed", cause=text.splitlines()[0][:LONGEST_REASON])


def _cause_of(error: BaseException) -> BaseException | None:
    """The exception that a traceback would show before this one."""
    return error.__cause__ if error.__suppress_context__ else error.__context__
