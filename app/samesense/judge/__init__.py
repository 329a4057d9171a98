"""Decides whether two texts say the same, or an answer says what its reference does.

"The judge" is a cross-encoder: a model that reads both texts at once. Two checks stand beside it.
A veto is a difference that rules out a yes, such as two numbers that disagree. The word alignment
lists the changed words that no synonym explains.

    reader      runs all three on each passage of a pair, and returns the evidence
    policy      the thresholds and rules that turn evidence into a yes or a no
    judgement   adds the verdict and the score
    answers     the same for an answer and its reference
    support     the same for a claim and its sources

Nothing here needs the dependency parser.
"""
