"""A profile, which is what `fit` has learned of one user's domain, and its JSON file."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from samesense.analysis.glossary import Glossary, GlossaryEntry
from samesense.core.messages import Message
from samesense.core.options import Task
from samesense.core.wording import printable
from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.errors import InvalidInputError
from samesense.judge.calibration import CALIBRATION, Measures
from samesense.resources import catalogue

FORMAT = 1
LARGEST_FILE = 16 * 1024 * 1024
VECTOR_SIZE = 384  # of the judge's last hidden layer
LONGEST_FIELD_NAME = 60  # characters, in an error
DEFAULT_THRESHOLD = 0.5
EARLIER_CALIBRATIONS = WEIGHTS / "earlier-calibrations.json"

Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]


@cache
def judge_revision() -> str:
    """Identifies the judge's model and its calibration, as `model+hash`."""
    return f"{catalogue.JUDGE.label}+{short_hash(CALIBRATION)}"


class Weights(BaseModel):
    """A linear correction to the default logit. With all weights zero, it changes nothing."""

    model_config = ConfigDict(frozen=True)

    default: Number  # on the default's logit
    measures: dict[str, Number]
    vector: list[Number]  # on the judge's last hidden layer
    baseline: dict[str, Number] | None = None  # the earlier calibration that they were fitted on


class Promise(BaseModel):
    """The share of wrong yeses that `fit` has shown the threshold to stay below."""

    model_config = ConfigDict(frozen=True)

    max_error: Share
    confidence: Share
    recall: Share


class StoredProfile(BaseModel):
    """The content of a profile's file."""

    format: int
    task: Task
    judge: str
    glossary: list[GlossaryEntry] = []
    threshold: Share = DEFAULT_THRESHOLD
    promise: Promise | None = None
    weights: Weights | None = None


@dataclass(frozen=True, eq=False)
class Profile:
    """A user's glossary, with the weights and the threshold that were fitted on their labels."""

    task: Task | None = None  # only the default profile has none
    glossary: Glossary = field(default_factory=Glossary)
    weights: Weights | None = None
    threshold: float = DEFAULT_THRESHOLD
    promise: Promise | None = None
    warnings: tuple[str, ...] = ()

    @property
    def is_fitted(self) -> bool:
        """Whether it was fitted on labels, and so belongs to one task."""
        return bool(self.weights or self.promise)

    def glossary_only(self) -> "Profile":
        """The same profile without anything that was fitted."""
        return Profile(self.task, self.glossary)

    def warnings_for(self, task: Task) -> tuple[str, ...]:
        """What users should know when they apply the profile to this task."""
        if self.is_fitted and task is not self.task:
            return (Message("profile_for_other_task", task=self.task),)
        return self.warnings

    def adjusted(self, logit: float, measures: Measures, vector: NDArray[np.float32]) -> float:
        """The default logit of a pair, corrected by the profile's weights."""
        if not self.weights:
            return logit
        if self.weights.baseline:
            logit = _weighted(self.weights.baseline, measures)
            if self.task is Task.DUPLICATE:  # the earlier calibration went with these caps
                logit = min(logit, measures["judge_duplicate"] + 1, -measures["judge_conflict"])
        own = _weighted(self.weights.measures, measures)
        return logit * (1 + self.weights.default) + own + float(self._vector @ vector)

    @cached_property
    def _vector(self) -> NDArray[np.float64]:
        return np.array(self.weights.vector if self.weights else ())

    @cached_property
    def revision(self) -> str:
        """A short hash of the profile's content, for a result's signature."""
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:7]

    def to_json(self) -> str:
        """The content of the profile's file."""
        content: dict[str, Any] = {
            "format": FORMAT,
            "task": self.task,
            "judge": judge_revision(),
            "glossary": [entry._asdict() for entry in self.glossary.entries],
            "threshold": self.threshold,
            "promise": self.promise and self.promise.model_dump(),
            "weights": self.weights and self.weights.model_dump(exclude_none=True),
        }
        return json.dumps(content, indent=1) + "\n"

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the profile to a file, which `load` reads."""
        Path(path).write_text(self.to_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Profile":
        """Reads a profile's file. Raises `InvalidInputError` if it is missing or broken."""
        path = Path(path)
        try:
            with path.open("rb") as file:
                content = file.read(LARGEST_FILE)
        except OSError as error:
            raise InvalidInputError(
                "profile_unreadable", name=printable(path.name), reason=error.strerror
            ) from None
        return cls.parse(content, path.name)

    @classmethod
    def parse(cls, content: bytes, name: str) -> "Profile":
        """Reads a profile from the content of its file. Errors call the file `name`."""
        try:
            return cls._from_stored(_validate(content))
        except InvalidInputError as error:
            raise error.at(Message("named_profile", name=printable(name))) from None

    @classmethod
    def _from_stored(cls, stored: StoredProfile) -> "Profile":
        """Keeps as much of a stored profile as is valid for the installed judge."""
        glossary, weights = Glossary(stored.glossary), stored.weights
        was_fitted = bool(weights or stored.promise)
        model, _, calibration = stored.judge.rpartition("+")
        is_current = stored.judge == judge_revision()
        is_earlier = model == catalogue.JUDGE.label and calibration in _earlier_calibrations()
        warnings: tuple[str, ...] = ()
        if not (is_current or is_earlier):
            if was_fitted:
                warnings = (Message("profile_for_other_judge"),)
            return cls(stored.task, glossary, warnings=warnings)
        if weights and len(weights.vector) != VECTOR_SIZE:
            raise InvalidInputError("profile_bad_vector", size=VECTOR_SIZE)
        if was_fitted and not is_current:
            # The threshold and the weights only hold with the calibration that they were fitted on.
            weights = weights or Weights(default=0, measures={}, vector=[0] * VECTOR_SIZE)
            baseline = weights.baseline or _earlier_calibrations()[calibration][stored.task]
            weights = weights.model_copy(update={"baseline": baseline})
            if stored.promise:
                warnings = (Message("profile_promise_outdated"),)
        return cls(stored.task, glossary, weights, stored.threshold, stored.promise, warnings)


@cache
def _earlier_calibrations() -> dict[str, dict[str, Measures]]:
    """This judge's released calibrations, by the hash that a profile names."""
    found: dict[str, dict[str, Measures]] = json.loads(EARLIER_CALIBRATIONS.read_text())
    return found


def _weighted(weights: Measures, measures: Measures) -> float:
    return sum(weight * measures.get(name, 0) for name, weight in weights.items())


def _validate(content: bytes) -> StoredProfile:
    """The fields of a profile's file. Raises for the first thing that is wrong with it."""
    try:
        raw = json.loads(content)
    except (ValueError, RecursionError):
        raise InvalidInputError("profile_not_json") from None
    version = raw.get("format") if isinstance(raw, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InvalidInputError("profile_too_new", format=version, supported=FORMAT)
    try:
        return StoredProfile.model_validate(raw)
    except ValidationError as error:
        first = error.errors()[0]
    path = printable(".".join(map(str, first["loc"]))[:LONGEST_FIELD_NAME])
    if not path:
        raise InvalidInputError("profile_bad_content", problem=first["msg"])
    raise InvalidInputError("profile_bad_field", field=path, problem=first["msg"])


DEFAULT = Profile()
