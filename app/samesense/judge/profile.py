"""What SameSense has learned of one user's domain, and its file."""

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
from samesense.core.options import Task
from samesense.core.wording import printable
from samesense.core.wordlists import WEIGHTS, short_hash
from samesense.errors import InvalidInputError
from samesense.judge.calibration import CALIBRATION, Measures
from samesense.resources import catalogue

FORMAT = 1
LARGEST_FILE = 16 * 1024 * 1024
VECTOR_SIZE = 384
USUAL_THRESHOLD = 0.5
REFIT = (
    "The profile was fitted on another judge, so only its glossary applies. "
    "Its weights and its promise need `samesense fit` again."
)
RENEW = "The profile's promise was tested under earlier rules. Renew it with `samesense fit`."
EARLIER_CALIBRATIONS = WEIGHTS / "earlier-calibrations.json"

Number = Annotated[float, Field(allow_inf_nan=False, ge=-1e6, le=1e6)]
Share = Annotated[float, Field(ge=0, le=1)]


@cache
def judge_revision() -> str:
    return f"{catalogue.JUDGE.label}+{short_hash(CALIBRATION)}"


class Weights(BaseModel):
    """They are added to the default's log-odds, so all zero is the default."""

    model_config = ConfigDict(frozen=True)

    default: Number
    measures: dict[str, Number]
    vector: list[Number]
    baseline: dict[str, Number] | None = None  # the earlier calibration that they were fitted on


class Promise(BaseModel):
    model_config = ConfigDict(frozen=True)

    max_error: Share
    confidence: Share
    recall: Share


class Stored(BaseModel):
    """The file's content."""

    format: int
    task: Task
    judge: str
    glossary: list[GlossaryEntry] = []
    threshold: Share = USUAL_THRESHOLD
    promise: Promise | None = None
    weights: Weights | None = None


@dataclass(frozen=True, eq=False)
class Profile:
    task: Task | None = None  # only the default has none
    glossary: Glossary = field(default_factory=Glossary)
    weights: Weights | None = None
    threshold: float = USUAL_THRESHOLD
    promise: Promise | None = None
    warnings: tuple[str, ...] = ()

    @property
    def is_fitted(self) -> bool:
        return bool(self.weights or self.promise)

    def glossary_only(self) -> "Profile":
        return Profile(self.task, self.glossary)

    def warnings_for(self, task: Task) -> tuple[str, ...]:
        if self.is_fitted and task is not self.task:
            return (
                f"The profile was fitted for the task {self.task}, so only its glossary applies.",
            )
        return self.warnings

    def adjusted(self, odds: float, measures: Measures, vector: NDArray[np.float32]) -> float:
        if not self.weights:
            return odds
        if self.weights.baseline:
            odds = _weighted(self.weights.baseline, measures)
            if self.task is Task.DUPLICATE:  # with the limits that it had then
                odds = min(odds, measures["judge_duplicate"] + 1, -measures["judge_conflict"])
        own = _weighted(self.weights.measures, measures)
        return odds * (1 + self.weights.default) + own + float(self._vector @ vector)

    @cached_property
    def _vector(self) -> NDArray[np.float64]:
        return np.array(self.weights.vector if self.weights else ())

    @cached_property
    def revision(self) -> str:
        return hashlib.sha256(self.to_json().encode()).hexdigest()[:7]

    def to_json(self) -> str:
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
        Path(path).write_text(self.to_json(), encoding="utf-8")

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Profile":
        name = printable(Path(path).name)
        try:
            with Path(path).open("rb") as file:
                return cls._parse(file.read(LARGEST_FILE))
        except OSError as error:
            raise InvalidInputError(f"Cannot read the profile {name}: {error.strerror}.") from None
        except InvalidInputError as error:
            raise InvalidInputError(f"The profile {name}: {error}") from None

    @classmethod
    def _parse(cls, content: bytes) -> "Profile":
        try:
            raw = json.loads(content)
            if (
                isinstance(raw, dict)
                and isinstance(raw.get("format"), int)
                and raw["format"] > FORMAT
            ):
                raise InvalidInputError(
                    f"it has format {raw['format']}, and this release reads up to {FORMAT}. "
                    "Upgrade SameSense."
                )
            stored = Stored.model_validate(raw)
        except ValidationError as error:
            problem = error.errors()[0]
            place = printable(".".join(map(str, problem["loc"]))[:60]) or "its content"
            raise _broken(f"{place}: {problem['msg']}") from None
        except (json.JSONDecodeError, UnicodeError, RecursionError):
            raise _broken("it is not JSON") from None
        glossary = Glossary(stored.glossary)
        model, _, calibration = stored.judge.rpartition("+")
        is_current = stored.judge == judge_revision()
        if not (is_current or (model == catalogue.JUDGE.label and calibration in _earlier())):
            was_fitted = stored.weights or stored.promise
            return cls(stored.task, glossary, warnings=(REFIT,) if was_fitted else ())
        if stored.weights and len(stored.weights.vector) != VECTOR_SIZE:
            raise _broken(f"weights.vector needs {VECTOR_SIZE} numbers")
        weights, warnings = stored.weights, tuple[str, ...]()
        if not is_current and (weights or stored.promise):
            weights = weights or Weights(default=0, measures={}, vector=[0] * VECTOR_SIZE)
            baseline = weights.baseline or _earlier()[calibration][stored.task]
            weights = weights.model_copy(update={"baseline": baseline})
            warnings = (RENEW,) if stored.promise else ()
        return cls(stored.task, glossary, weights, stored.threshold, stored.promise, warnings)


@cache
def _earlier() -> dict[str, dict[str, Measures]]:
    """This judge's released calibrations, by the hash that a profile names."""
    found: dict[str, dict[str, Measures]] = json.loads(EARLIER_CALIBRATIONS.read_text())
    return found


def _weighted(weights: Measures, measures: Measures) -> float:
    return sum(weight * measures.get(name, 0) for name, weight in weights.items())


def _broken(reason: str) -> InvalidInputError:
    return InvalidInputError(f"{reason}. Write it again with `samesense fit`.")


DEFAULT = Profile()
