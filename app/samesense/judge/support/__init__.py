"""Finds out whether some texts support a claim.

One mechanism serves three checks. An answer's claims are weighed against its sources. Key points,
and the sentences of a long reference, are weighed against the answer.

    sentences    a sentence of an analysed text, its terms and its clauses
    retrieval    the source sentences that bear on a claim
    lacking      the values and names of a claim that no source has
    direction    a process that runs the other way
    weighing     the judge and all of the above, on each claim

This package reports facts. `policy/support.py` says what follows from them.
"""
