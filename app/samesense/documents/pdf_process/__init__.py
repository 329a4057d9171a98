"""A program that reads a PDF from standard input, and prints what is on its pages as JSON.

A small PDF can unpack to gigabytes, and PDFium is neither safe in threads nor can it be
interrupted. So this runs in a process of its own, with limits on time and memory. To start quickly,
that process does not import SameSense, which is why the imports here are relative.
"""

MOST_PAGES = 3_000
