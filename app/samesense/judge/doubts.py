"""What speaks against passing an answer, though not enough to fail it."""

from enum import StrEnum, auto


class Doubt(StrEnum):
    """A reason why an answer that passes is not a sure pass."""

    NON_ANSWER = auto()  # a placeholder or an error message, which this reference leaves room for
    ABSTAINS = auto()  # the answer or the reference abstains, at least in part
    SECOND_THOUGHTS = auto()  # the answer corrects itself, or wavers
    LOOP = auto()  # a part of the answer repeats itself
    CUT_OFF = auto()  # the answer ends in the middle of a sentence
    NOT_JSON = auto()  # the reference is JSON, and the answer is not
    SENTENCE_CONFLICT = auto()  # a sentence of a long reference may have been changed
    REPLACED = auto()  # another name, unit or operative word replaces one of the reference's
    NOT_ENGLISH = auto()  # the judge cannot read the answer, so its failure is not sure
    BOUND = auto()  # a value may be bounded from the other side
    MISSING_ITEM = auto()  # the answer may lack an item of the reference's list
    OVERRULED = auto()  # the answer has the reference's value, and the judge would fail it
