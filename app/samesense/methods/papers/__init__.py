"""The two SemEval-2012 papers' methods, whole."""
