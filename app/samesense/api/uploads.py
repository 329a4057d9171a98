"""An uploaded sheet within the server's limits, and the files that go back."""

import base64
import io
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePath
from typing import Any, BinaryIO, TypeVar

from typing_extensions import TypedDict

from samesense.api.forms import ProfileForm, SheetForm
from samesense.api.progress import Progress
from samesense.api.service import Service
from samesense.api.settings import ServerSettings
from samesense.core.wording import printable
from samesense.errors import InvalidInputError, TooLargeError
from samesense.jobs.runner import Streamed
from samesense.judge.profile import Profile
from samesense.tables.gold import GoldSet
from samesense.tables.labelled import read_gold
from samesense.tables.options import AnswerOptions, OutputFormat
from samesense.tables.output import Values, row_writer
from samesense.tables.records import cell_text
from samesense.tables.sheet import Rows, no_rows

AnyRow = TypeVar("AnyRow", bound=Streamed)

ROW_LIMITS = {"texts": "max_duplicate_texts"}  # any other row counts as a pair
SUFFIXES = {
    OutputFormat.XLSX: ".xlsx",
    OutputFormat.JSONL: ".jsonl",
    OutputFormat.TSV: ".tsv",
    OutputFormat.EXCEL_CSV: ".csv",
}
LONGEST_STEM = 100
LARGEST_PROFILE = 2 * 1024 * 1024  # a full glossary takes about half of it


class Download(TypedDict):
    name: str
    base64: str


async def profile_of(form: ProfileForm, service: Service) -> Profile:
    if not (upload := form.profile_file):
        return service.profiles.get(form.profile)
    if form.profile:
        raise InvalidInputError("There are two profiles. Give profile or profile_file, not both.")
    return await service.scheduler.beside(lambda: _read_profile(upload.file))


def _read_profile(file: BinaryIO) -> Profile:
    if len(content := file.read(LARGEST_PROFILE + 1)) > LARGEST_PROFILE:
        raise InvalidInputError(
            f"The profile has over {LARGEST_PROFILE:,} bytes. Check that it is the right file."
        )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "file")).write_bytes(content)
        return Profile.load(path)


def bounded(rows: Rows[AnyRow], settings: ServerSettings, progress: Progress) -> Iterator[AnyRow]:
    """Every row, or a refusal as soon as there are too many or they hold too much."""
    setting = ROW_LIMITS.get(rows.noun, "max_evaluate_pairs")
    limit, count, size = getattr(settings, setting), 0, 0
    for count, row in enumerate(progress.through(rows), 1):
        if count > limit:
            raise InvalidInputError(
                f"The file has more than {limit:,} {rows.noun}, which is the limit. "
                f"Split it, or raise SAMESENSE_{setting.upper()}."
            )
        size += sum(len(cell_text(cell)) or 1 for cell in row.cells)
        _check_size(size, settings)
        yield row
    if not count:
        raise no_rows(rows.noun)


def read_labels(
    form: SheetForm, settings: ServerSettings, answers: AnswerOptions | None
) -> GoldSet:
    gold = read_gold(
        *form.source(),
        form.read_options(),
        settings.max_evaluate_pairs,
        max_text_chars=settings.max_text_chars,
        answers=answers,
    )
    texts = ((p.a, p.question or "", *(p.references or [p.b])) for p in gold.pairs)
    _check_size(sum(len(text) for each in texts for text in each), settings)
    return gold


def _check_size(chars: int, settings: ServerSettings) -> None:
    if chars > settings.max_body_bytes:
        raise TooLargeError(  # a small workbook can hold far more than any body
            f"The file's texts unpack to over {settings.max_body_bytes:,} characters. "
            "Send a sample, use the command line, or raise SAMESENSE_MAX_BODY_BYTES."
        )


def format_for(rows: Rows[Any], name: str) -> OutputFormat:
    """The one that the sheet came in, as near as we write it."""
    if rows.sheet.is_workbook:
        return OutputFormat.XLSX
    if rows.sheet.has_keys:
        return OutputFormat.JSONL
    return OutputFormat.TSV if name.lower().endswith(".tsv") else OutputFormat.EXCEL_CSV


def sheet_download(
    name: str,
    ending: str,
    rows: Rows[Any],
    added: Sequence[str],
    results: Iterable[tuple[Streamed, Values]],
) -> Download:
    file, output_format = io.BytesIO(), format_for(rows, name)
    with row_writer(file, output_format, rows.names, added) as write:
        for row, values in results:
            write(row.cells, values)
    return download(name, ending + SUFFIXES[output_format], file.getvalue())


def download(name: str, ending: str, content: bytes | str) -> Download:
    """Named after the upload: pairs.csv and `scored.csv` give pairs-scored.csv."""
    if isinstance(content, str):
        content = content.encode(errors="backslashreplace")
    stem = printable(PurePath(name.replace("\\", "/")).stem)[:LONGEST_STEM].strip(". ")
    return {"name": f"{stem or 'samesense'}-{ending}", "base64": base64.b64encode(content).decode()}
