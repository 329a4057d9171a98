"""From labelled rows to a profile, with honest figures for it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from samesense.core.options import Task
from samesense.core.serialising import as_object
from samesense.errors import InvalidInputError
from samesense.jobs.fit.cases import Case, Observation
from samesense.jobs.fit.promise import CONFIDENCE, safe_threshold, shortfall
from samesense.jobs.fit.regression import fit_weights
from samesense.jobs.options import check_max_error
from samesense.judge.policy import Assessment, decide
from samesense.judge.profile import Profile, Promise

Places = NDArray[np.intp]
Chances = NDArray[np.float64]

FOLDS = 5
PROMISE_SHARE = 0.6  # of the rows: kept from fitting, to test the threshold on
# The standard errors by which fitting must help, with no labels; and from how many any gain counts.
MOST_DOUBT, ENOUGH_LABELS = 2.5, 500
SURELY_WRONG = 0.9  # a label that the model contradicts with this probability is worth a look
SEED = 2012


@as_object
class Figures(NamedTuple):
    """How well the labels are predicted."""

    balanced_accuracy: float
    wrongly_passed: int
    wrongly_failed: int


@dataclass(frozen=True)
class Fit:
    profile: Profile
    before: Figures | None = None  # with no profile; None without labels
    after: Figures | None = None  # with this profile; cross-validated where it was fitted
    doubtful: tuple[
        tuple[int, float], ...
    ] = ()  # rows whose labels look wrong, with the probability
    notes: tuple[str, ...] = ()


def fit(
    cases: Sequence[Case], observed: Sequence[Observation], start: Profile, max_error: float | None
) -> Fit:
    """`start` has the task and the glossary, and `observe_for_fit` was called with it.

    Raises if `max_error` cannot be promised: a profile without the promise would pass for one with.
    """
    check_max_error(max_error)
    if not cases:
        if max_error:
            raise _no_promise(max_error, "A promise rests on labelled rows. Give some.")
        return Fit(start)
    yes = np.array([bool(case.same) for case in cases])
    if yes.all() or not yes.any():
        raise InvalidInputError(
            f"Every label is {'yes' if yes.any() else 'no'}. Fitting needs some rows of each."
        )
    folds, notes = _folds(cases, start.task is Task.ANSWER)
    trial = _Trial([each.assessment for each in observed], yes, folds, start)
    everything = np.arange(len(cases))
    # By row and not by fold: the tests need a random sample, which a few whole questions are not.
    shuffled = np.random.default_rng(SEED).permutation(everything)
    fitted_on = np.sort(shuffled[int(PROMISE_SHARE * len(cases)) :]) if max_error else everything
    # The rows that test the promise must have no say in the model, not even in this choice.
    validated = trial.cross_validate(fitted_on)
    helps = _helps(trial.answers(start, fitted_on), validated, yes[fitted_on])
    profile = trial.fitted(fitted_on) if helps else start
    if not helps:
        notes.append(
            "Fitting does not clearly help on these labels, so the default's weights are kept."
        )
    if max_error:
        profile, note = _with_promise(
            trial, profile, np.setdiff1d(everything, fitted_on), max_error
        )
        notes.append(note)
    passed, chances = trial.answers(profile, everything)
    if helps:  # the rows that it was fitted on would flatter it
        passed[fitted_on] = validated.passed & (validated.probabilities >= profile.threshold)
        chances[fitted_on] = validated.probabilities
    doubt = np.where(yes, 1 - chances, chances)
    doubtful = [(int(p), float(chances[p])) for p in np.argsort(-doubt) if doubt[p] >= SURELY_WRONG]
    default = trial._replace(assessment=[each.default for each in observed])
    before = default.answers(Profile(start.task), everything).passed
    return Fit(profile, _figures(before, yes), _figures(passed, yes), tuple(doubtful), tuple(notes))


class _Answers(NamedTuple):
    passed: NDArray[np.bool_]
    probabilities: Chances


class _Trial(NamedTuple):
    assessment: Sequence[Assessment]
    yes: NDArray[np.bool_]
    folds: Places
    start: Profile

    def fitted(self, places: Places) -> Profile:
        weights = fit_weights(
            [self.assessment[place] for place in places], self.yes[places].tolist()
        )
        return replace(self.start, weights=weights)

    def answers(self, profile: Profile, places: Places) -> _Answers:
        assert profile.task
        found = np.array(
            [decide(self.assessment[place], profile.task, profile)[:2] for place in places]
        )
        return _Answers(found.reshape(-1, 2)[:, 0] > 0, found.reshape(-1, 2)[:, 1])

    def cross_validate(self, places: Places) -> _Answers:
        passed, chances = np.zeros(len(places), bool), np.zeros(len(places))
        for fold in np.unique(self.folds[places]):
            held = self.folds[places] == fold
            passed[held], chances[held] = self.answers(self.fitted(places[~held]), places[held])
        return _Answers(passed, chances)


def _folds(cases: Sequence[Case], are_answers: bool) -> tuple[Places, list[str]]:
    """Rows that share a text or a question, even by way of other rows, stay in one fold."""

    def groups(keys: list[list[object]]) -> Places:
        numbers: dict[str, int] = {}
        ends = np.array(
            [
                [numbers.setdefault(str(key).strip().casefold(), len(numbers)) for key in own]
                for own in keys
            ]
        )
        graph = coo_array((np.ones(len(ends)), tuple(ends.T)), shape=(len(numbers),) * 2)
        return np.asarray(connected_components(graph, directed=False)[1][ends[:, 0]])

    notes = []
    # Answers such as "yes" recur under any question, so only the question ties answers together.
    group = groups([[c.question or c.b] * 2 if are_answers else [c.a, c.b] for c in cases])
    if np.bincount(group).max() > 0.6 * len(cases):
        group = groups([[(case.a, case.b)] * 2 for case in cases])
        notes.append(
            "Most rows share a question or a text, so the figures hold only for rows that do."
        )
    # The largest group first, each to the fold that has the fewest rows.
    names = np.random.default_rng(SEED).permutation(group.max() + 1)
    sizes, fold_of, filled = np.bincount(group), np.zeros(len(names), np.intp), np.zeros(FOLDS)
    for name in sorted(names, key=lambda name: -sizes[name]):
        fold_of[name] = filled.argmin()
        filled[fold_of[name]] += sizes[name]
    return fold_of[group], notes


def _figures(passed: NDArray[np.bool_], yes: NDArray[np.bool_]) -> Figures:
    balanced = (passed[yes].mean() + (~passed[~yes]).mean()) / 2
    return Figures(float(balanced), int((passed & ~yes).sum()), int((~passed & yes).sum()))


def _helps(before: _Answers, after: _Answers, yes: NDArray[np.bool_]) -> bool:
    """The balanced accuracy must rise, and so must the labels' likelihood, which is less noisy."""
    if yes.all() or not yes.any():
        return False
    if _figures(after.passed, yes).balanced_accuracy <= _figures(before.passed, yes)[0]:
        return False
    old, new = (np.log(np.where(yes, p, 1 - p) + 0.01) for _, p in (before, after))
    gains = (new - old) * np.where(yes, 0.5 / yes.sum(), 0.5 / (~yes).sum())
    doubt = MOST_DOUBT * max(0, 1 - len(yes) / ENOUGH_LABELS)
    return bool(gains.sum() > doubt * np.sqrt(gains @ gains))


def _no_promise(max_error: float, reason: str) -> InvalidInputError:
    return InvalidInputError(
        f"At most {100 * max_error:g}% wrong passes cannot be promised, so no profile was made. "
        + reason
    )


def _with_promise(
    trial: _Trial, profile: Profile, held: Places, max_error: float
) -> tuple[Profile, str]:
    (passed, chances), yes = trial.answers(profile, held), trial.yes[held]
    threshold = safe_threshold(chances[passed], yes[passed], max_error)
    if threshold is None:
        reason = shortfall(chances[passed], yes[passed], max_error, len(trial.yes))
        raise _no_promise(max_error, reason)
    recall = round(float((passed & (chances >= threshold))[yes].mean()), 4)
    promise = Promise(max_error=max_error, confidence=CONFIDENCE, recall=recall)
    return replace(profile, threshold=threshold, promise=promise), (
        f"With {CONFIDENCE:.0%} confidence, at most {100 * max_error:g}% of what passes is wrong, "
        f"on data like this. A pair needs a probability of {threshold:g}. That finds {recall:.0%} "
        f"of the yes rows, against {passed[yes].mean():.0%} without the promise."
    )
