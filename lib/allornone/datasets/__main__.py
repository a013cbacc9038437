"""Fetch every data file into the cache."""

import sys

from . import fetch_all

if __name__ == "__main__":
    try:
        print(*fetch_all(), sep="\n")
    except OSError as failure:
        sys.exit(str(failure))
