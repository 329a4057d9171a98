"""Grades a method's results against labels that people gave, which are called the gold."""
