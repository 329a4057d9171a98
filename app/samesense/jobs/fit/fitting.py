"""From labelled rows to a profile, with figures that hold for rows that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from samesense.core.messages import Message
from samesense.core.options import Task
from samesense.core.serialising import as_object
from samesense.errors import InvalidInputError
from samesense.jobs.fit.cases import Case, CaseAssessments
from samesense.jobs.fit.folds import SEED, Indexes, split_into_folds
from samesense.jobs.fit.promise import CONFIDENCE, safe_threshold, shortfall
from samesense.jobs.fit.regression import fit_weights
from samesense.judge.policy import Assessment, decide
from samesense.judge.profile import Profile, Promise

Flags = NDArray[np.bool_]

PROMISE_SHARE = 0.6  # of the rows: held out from fitting, to test the promise on
# Fitted weights must beat the default's by a margin, in standard errors. It is widest with no
# labels, and shrinks to nothing at so many.
WIDEST_MARGIN, ENOUGH_LABELS = 2.5, 500
SMOOTHING = 0.01  # keeps one confident mistake from deciding the likelihood
SURELY_WRONG = 0.9  # a label that the model contradicts with this probability is worth a look


@as_object
class FitFigures(NamedTuple):
    """How well the labels are predicted."""

    balanced_accuracy: float
    wrongly_passed: int
    wrongly_failed: int


@dataclass(frozen=True)
class Fit:
    """A profile, and what it achieves on the labels."""

    profile: Profile
    before: FitFigures | None = None  # with no profile; None without labels
    after: FitFigures | None = None  # with this profile; cross-validated where it was fitted
    # The index and the probability of each row whose label looks wrong, the most doubtful first.
    doubtful: tuple[tuple[int, float], ...] = ()
    notes: tuple[str, ...] = ()


class _Predictions(NamedTuple):
    passed: Flags
    probabilities: NDArray[np.float64]


@dataclass(frozen=True)
class _LabelledRows:
    """All the rows. Each method works on those that `indexes` picks."""

    assessments: Sequence[Assessment]
    yes: Flags
    folds: Indexes

    def fitted(self, start: Profile, indexes: Indexes) -> Profile:
        assessments = [self.assessments[index] for index in indexes]
        return replace(start, weights=fit_weights(assessments, self.yes[indexes].tolist()))

    def predict(self, profile: Profile, indexes: Indexes) -> _Predictions:
        assert profile.task
        decisions = [decide(self.assessments[index], profile.task, profile) for index in indexes]
        return _Predictions(
            np.array([decision.same for decision in decisions], bool),
            np.array([decision.probability for decision in decisions], float),
        )

    def cross_validate(self, start: Profile, indexes: Indexes) -> _Predictions:
        """Predicts each row with weights that were fitted on the other folds."""
        passed, probabilities = np.zeros(len(indexes), bool), np.zeros(len(indexes))
        for fold in np.unique(self.folds[indexes]):
            held_out = self.folds[indexes] == fold
            profile = self.fitted(start, indexes[~held_out])
            passed[held_out], probabilities[held_out] = self.predict(profile, indexes[held_out])
        return _Predictions(passed, probabilities)


def fit(
    cases: Sequence[Case],
    assessed: Sequence[CaseAssessments],
    start: Profile,
    max_error: float | None,
) -> Fit:
    """Adds weights to `start` if they clearly help, and a promise if `max_error` asks for one.

    `start` has the task and the glossary, and `assessed` is what `assess_for_fit` gave with it.
    Raises if the promise cannot be made: a profile without it could be mistaken for one with it.
    """
    if not cases:
        if max_error:
            raise _no_promise(max_error, Message("promise_needs_labels"))
        return Fit(start)
    yes = np.array([bool(case.same) for case in cases])
    if yes.all():
        raise InvalidInputError("all_labels_yes")
    if not yes.any():
        raise InvalidInputError("all_labels_no")
    folds, notes = split_into_folds(cases, start.task is Task.ANSWER)
    rows = _LabelledRows([each.with_glossary for each in assessed], yes, folds)
    everything = np.arange(len(cases))
    # The rows that test the promise must not influence the weights, or the choice to use them.
    training = _not_held_out(everything) if max_error else everything

    validated = rows.cross_validate(start, training)
    helps = _helps(rows.predict(start, training), validated, yes[training])
    profile = rows.fitted(start, training) if helps else start
    if not helps:
        notes.append(Message("fitting_does_not_help"))
    if max_error:
        profile, note = _with_promise(rows, profile, np.setdiff1d(everything, training), max_error)
        notes.append(note)

    passed, probabilities = rows.predict(profile, everything)
    if helps:  # on the rows that it was fitted on, the profile would look too good
        passed[training] = validated.passed & (validated.probabilities >= profile.threshold)
        probabilities[training] = validated.probabilities
    plain_rows = replace(rows, assessments=[each.without_glossary for each in assessed])
    before = _figures(plain_rows.predict(Profile(start.task), everything).passed, yes)
    return Fit(profile, before, _figures(passed, yes), _doubtful(probabilities, yes), tuple(notes))


def _not_held_out(indexes: Indexes) -> Indexes:
    # By row and not by fold: the promise needs a random sample, which a few questions are not.
    shuffled = np.random.default_rng(SEED).permutation(indexes)
    return np.sort(shuffled[int(PROMISE_SHARE * len(indexes)) :])


def _figures(passed: Flags, yes: Flags) -> FitFigures:
    balanced = (passed[yes].mean() + (~passed[~yes]).mean()) / 2
    return FitFigures(float(balanced), int((passed & ~yes).sum()), int((~passed & yes).sum()))


def _doubtful(probabilities: NDArray[np.float64], yes: Flags) -> tuple[tuple[int, float], ...]:
    against_label = np.where(yes, 1 - probabilities, probabilities)
    return tuple(
        (int(index), float(probabilities[index]))
        for index in np.argsort(-against_label)
        if against_label[index] >= SURELY_WRONG
    )


def _helps(before: _Predictions, after: _Predictions, yes: Flags) -> bool:
    """Whether the balanced accuracy rises, and also the labels' likelihood, which is less noisy."""
    if yes.all() or not yes.any():
        return False
    old, new = _figures(before.passed, yes), _figures(after.passed, yes)
    if new.balanced_accuracy <= old.balanced_accuracy:
        return False

    def log_likelihoods(probabilities: NDArray[np.float64]) -> NDArray[np.float64]:
        return np.log(np.where(yes, probabilities, 1 - probabilities) + SMOOTHING)

    weights = np.where(yes, 0.5 / yes.sum(), 0.5 / (~yes).sum())
    gains = (log_likelihoods(after.probabilities) - log_likelihoods(before.probabilities)) * weights
    margin = WIDEST_MARGIN * max(0, 1 - len(yes) / ENOUGH_LABELS)
    return bool(gains.sum() > margin * np.sqrt(gains @ gains))


def _with_promise(
    rows: _LabelledRows, profile: Profile, held_out: Indexes, max_error: float
) -> tuple[Profile, Message]:
    """The profile with a threshold that keeps the promise, and a note that states it."""
    passed, probabilities = rows.predict(profile, held_out)
    yes = rows.yes[held_out]
    threshold = safe_threshold(probabilities[passed], yes[passed], max_error)
    if threshold is None:
        reason = shortfall(probabilities[passed], yes[passed], max_error, len(rows.yes))
        raise _no_promise(max_error, reason)
    recall = round(float((passed & (probabilities >= threshold))[yes].mean()), 4)
    promise = Promise(max_error=max_error, confidence=CONFIDENCE, recall=recall)
    note = Message(
        "promise_made",
        confidence=CONFIDENCE,
        percent=100 * max_error,
        threshold=threshold,
        recall=recall,
        recall_without=float(passed[yes].mean()),
    )
    return replace(profile, threshold=threshold, promise=promise), note


def _no_promise(max_error: float, reason: Message) -> InvalidInputError:
    return InvalidInputError("no_promise", percent=100 * max_error, reason=reason)
