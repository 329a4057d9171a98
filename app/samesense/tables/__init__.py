"""Sheets in and out: CSV, TSV, JSON, workbooks and SemEval files. It knows no job."""
