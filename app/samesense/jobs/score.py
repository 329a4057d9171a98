"""What scoring and checking add to each row of a sheet, for the commands and the routes alike."""

from collections.abc import Callable, Sequence

from samesense.core.result import Comparison
from samesense.engine import Outcome
from samesense.errors import SameSenseError
from samesense.jobs.check import AnswerCase, Check
from samesense.tables.answers import AnswerRow
from samesense.tables.options import AnswerOptions, OutputFormat
from samesense.tables.output import Values
from samesense.tables.sheet import Rows

# Each is a field of the result, or "error".
SCORE_COLUMNS = (
    "score",
    "verdict",
    "differences",
    "warnings",
    "error",
    "same",
    "probability",
    "rewordings",
    "sure",
)
# What stands in a table where JSON Lines has a list.
IN_WORDS: dict[str, Callable[[Comparison], str]] = {
    "differences": Comparison.describe_differences,
    "rewordings": lambda result: "; ".join(each.message for each in result.rewordings),
    "warnings": lambda result: " ".join(result.warnings),
}


def score_values(outcome: Outcome, output_format: OutputFormat) -> Values:
    if isinstance(outcome, SameSenseError):
        return {"error": str(outcome)}
    if output_format is OutputFormat.JSONL:
        return outcome.to_dict()
    return outcome.to_dict() | {column: say(outcome) for column, say in IN_WORDS.items()}


def answer_case(row: AnswerRow) -> AnswerCase:
    return AnswerCase(row.answer, row.references, row.question, row.points, row.sources)


def check_columns(
    rows: Rows[AnswerRow], given: AnswerOptions, output_format: OutputFormat
) -> Sequence[str]:
    added = ["passed", "probability", "reason"]
    if given.points or "points" in rows.used:
        added += ["mark", "missing_points"]
    added.append("sure")
    if given.sources or "sources" in rows.used:
        added += (
            ["unsupported", "claims"] if output_format is OutputFormat.JSONL else ["unsupported"]
        )
    elif given.references or "reference" in rows.used:
        added.append("unchecked")
    return added


def check_values(outcome: Check | SameSenseError, output_format: OutputFormat) -> Values:
    if isinstance(outcome, SameSenseError):
        return {"reason": f"Not checked: {outcome}"}
    missing = [point.text for point in outcome.points if not point.covered]
    unsupported = [claim.span.text for claim in outcome.claims if not claim.supported]
    values = outcome.to_dict() | {"mark": outcome.mark}
    if output_format is OutputFormat.JSONL:
        return values | {"missing_points": missing, "unsupported": unsupported}
    return values | {
        "missing_points": "; ".join(missing),
        "unsupported": " | ".join(unsupported),
        "unchecked": " | ".join(span.text for span in outcome.unchecked),
    }
