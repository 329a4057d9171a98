"""The methods of two SemEval-2012 Task 6 papers, and their baselines.

"The chunk paper" is Glinos (2012): see `chunk_rule.py` and `chunk_corpus.py`.
"The matching paper" is that of the team "sranjans": see `bipartite.py`.
"""
