"""A program that reads a PDF from standard input, and prints what is on its pages as JSON.

A small PDF can unpack to gigabytes, and PDFium is neither safe in threads nor can it be
interrupted. So it runs in a process of its own, with limits. To start quickly it is imported as
a package of its own, apart from SameSense: that is why its imports are relative.
"""

MOST_PAGES = 3_000
