"""Writes a quiz, whose answers are checked one by one, with each pupil's results in one row."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from samesense.tables.options import OutputFormat
from samesense.tables.output import Layout, RowSink, TableOutput
from samesense.tables.records import Values

TOTALS = ("questions_passed", "out_of", "mark", "sure")


def quiz_columns(questions: Sequence[str], added: Sequence[str]) -> list[str]:
    """The pupil's totals, and then the `added` columns of each question: passed_1, reason_1."""
    return [*TOTALS, *(f"{name}_{number}" for number in questions for name in added)]


@dataclass(frozen=True)
class QuizOutput:
    """A `TableOutput` that is given each row once for each question, and writes it once."""

    output: TableOutput
    questions: Sequence[str]

    @property
    def can_resume(self) -> bool:
        """As the output that it wraps. A run resumes at an answer, which may be within a row."""
        return self.output.can_resume

    def format_for(self, layout: Layout) -> OutputFormat:
        """That of the output that it wraps."""
        return self.output.format_for(layout)

    @contextmanager
    def open(
        self, layout: Layout, added: Sequence[str], total: int, key: str | None = None
    ) -> Iterator[RowSink]:
        """See `TableOutput.open`. `added` are the columns of one question."""
        answers: list[Values] = []

        def write(cells: Sequence[object], values: Values, line: int = 0) -> None:
            answers.append(values)
            if len(answers) == len(self.questions):
                sink.write(cells, self._row(answers), line)
                answers.clear()

        with self.output.open(layout, quiz_columns(self.questions, added), total, key) as sink:
            yield RowSink(write, sink.journal)

    def _row(self, answers: list[Values]) -> Values:
        if not any(values["reason"] for values in answers):  # the row is no pupil's
            return {}
        passed = sum(bool(values["passed"]) for values in answers)
        is_complete = all(values["passed"] is not None for values in answers)
        return {
            "questions_passed": passed,
            "out_of": len(answers),
            # An answer that could not be checked must not lower the mark unseen.
            "mark": round(passed / len(answers), 4) if is_complete else None,
            "sure": all(values["sure"] for values in answers),
            **{
                f"{name}_{number}": value
                for number, values in zip(self.questions, answers, strict=True)
                for name, value in values.items()
            },
        }
