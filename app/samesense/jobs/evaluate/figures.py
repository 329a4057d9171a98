"""The figures of an evaluation, as `/evaluate` returns them. An undefined statistic is None."""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict  # pydantic takes typing's own only from Python 3.12


class DatasetFigures(TypedDict):
    """How well the scores of some pairs correlate with their gold."""

    count: int
    pearson: float | None
    spearman: float | None


class RetrievalFigures(TypedDict):
    """How well the pairs that are labelled yes were found."""

    precision: float | None
    recall: float | None
    f1: float | None
    average_precision: float | None


class PrecisionThreshold(TypedDict):
    """The threshold for a requested precision, and what it reached on held-out pairs."""

    requested: float
    threshold: float | None
    precision: float | None
    recall: float | None


class RuleFigures(RetrievalFigures):
    """One way to turn a result into a yes or a no, such as `score >= 3.5`, and how well it does."""

    name: str
    threshold: float | None  # None for the result's own `same`
    wrongly_passed: int  # these two are at that very threshold, and the rates are cross-validated
    wrongly_failed: int
    balanced_accuracy: float | None
    beats_chance: bool


class Reliability(TypedDict):
    """How closely the probabilities match the share of pairs that are labelled yes."""

    calibration_error: float
    points: list[list[float]]  # the mean probability, the share of yes and the number of pairs


class SureFigures(TypedDict):
    """How many results are sure, and how often those are right."""

    count: int
    share: float | None  # of all pairs
    accuracy: float | None  # the share of them that is right
    wrongly_passed: int
    wrongly_failed: int
    precision: float | None  # of a sure yes
    recall: float | None  # the share of the yes pairs that get a sure yes


class BinaryFigures(RetrievalFigures):
    """The figures for yes/no gold. Precision, recall and F1 are those of `threshold`."""

    rules: list[RuleFigures]
    recommended: str | None  # the name of one of them
    counted_rule: str | None  # whose mistakes are listed: the recommended one, or else the first
    reliability: Reliability | None
    sure: SureFigures | None  # None for a method that says neither yes nor no
    threshold: float | None
    cross_validated: bool
    positives: int
    verdict: RetrievalFigures | None
    for_precision: PrecisionThreshold | None


class VerdictFigures(TypedDict):
    """The figures for gold that names verdicts."""

    accuracy: float | None
    balanced_accuracy: float | None
    false_equivalent: float | None
    recall: dict[str, float | None]
    equivalent_called_conflict: float | None
    related_or_more_called_conflict: float | None
    first_kind: float | None


class Plot(TypedDict):
    """Points of gold and score, or of recall and precision."""

    kind: Literal["scatter", "precision_recall"]
    points: list[list[float]]


class WorstPair(TypedDict):
    """A pair whose result is far from its gold."""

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


class MethodFigures(TypedDict):
    """All the figures for one method."""

    count: int
    skipped: int
    gold: str
    columns: dict[str, str]  # a file's, by their role; empty for pairs that came without a file
    pearson: float | None
    spearman: float | None
    all_normalized: float | None
    weighted_mean: float | None
    mean_absolute_error: float | None
    scale: list[float] | None  # the lowest and highest mark; the error above is on this scale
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


class MethodGap(TypedDict):
    """By how much the best method leads another on one measure, and whether that may be luck."""

    measure: str
    best: str
    other: str
    difference: float
    interval: list[float] | None
    p_value: float | None
    significant: bool | None  # None where the sample is too small to tell
