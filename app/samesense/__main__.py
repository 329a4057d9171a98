"""`python -m samesense`, for when the scripts' folder is not on the PATH."""

from samesense.cli.main import main

if __name__ == "__main__":
    main()
