"""The shape of an evaluation as the routes answer it. An undefined statistic is None."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic takes typing's own only from Python 3.12


class DatasetFigures(TypedDict):
    count: int
    pearson: float | None
    spearman: float | None


class Retrieval(TypedDict):
    precision: float | None
    recall: float | None
    f1: float | None
    average_precision: float | None


class ForPrecision(TypedDict):
    requested: float
    threshold: float | None
    precision: float | None
    recall: float | None


class Mistakes(TypedDict):
    wrongly_passed: int
    wrongly_failed: int
    balanced_accuracy: float | None


class Rule(Mistakes, Retrieval):
    """A way to turn a result into a yes or a no."""

    name: str
    threshold: float | None  # None for the result's own `same`
    beats_chance: bool


class Reliability(TypedDict):
    calibration_error: float
    points: list[list[float]]  # the mean probability, the share of yes and the number of pairs


class SureFigures(TypedDict):
    """The results that are sure."""

    count: int
    share: float | None  # of all pairs
    accuracy: float | None  # the share of them that is right
    wrongly_passed: int
    wrongly_failed: int
    precision: float | None  # of a sure yes
    recall: float | None  # the share of the yes pairs that get a sure yes


class BinaryFigures(Retrieval):
    rules: list[Rule]  # the one whose mistakes are listed comes first
    recommended: str | None  # the name of one of them
    reliability: Reliability | None
    sure: SureFigures | None  # None for a method that says neither yes nor no
    threshold: float | None
    cross_validated: bool
    positives: int
    verdict: Retrieval | None
    for_precision: ForPrecision | None


class VerdictFigures(TypedDict):
    accuracy: float | None
    balanced_accuracy: float | None
    false_equivalent: float | None
    recall: dict[str, float | None]
    equivalent_called_conflict: float | None
    related_or_more_called_conflict: float | None
    first_kind: float | None


class Plot(TypedDict):
    kind: Literal["scatter", "precision_recall"]
    points: list[list[float]]


class WorstPair(TypedDict):
    place: str
    dataset: str
    a: str
    b: str
    gold: bool | float | str
    score: float
    verdict: str | None
    probability: float | None
    sure: bool | None
    mistake: Literal["wrongly passed", "wrongly failed"] | None
    differences: list[dict[str, Any]]
    explanation: str
    point: list[float] | None


class Answer(TypedDict):
    count: int
    skipped: int
    gold: str
    columns: dict[str, str]  # a file's, by their role; empty for pairs that came without a file
    pearson: float | None
    spearman: float | None
    all_normalized: float | None
    weighted_mean: float | None
    mean_absolute_error: float | None
    intervals: dict[str, list[float] | None]
    datasets: dict[str, DatasetFigures]
    binary: NotRequired[BinaryFigures]
    confusion: NotRequired[dict[str, dict[str, int]] | None]
    verdicts: NotRequired[VerdictFigures | None]
    plot: Plot
    worst: list[WorstPair]
    warnings: list[str]
    method: str
    signature: str
