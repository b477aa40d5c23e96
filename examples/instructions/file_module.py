"""What instructions can do with the files in this folder."""

from pathlib import Path

HERE = Path(__file__).parent


def FileExists(path):
    """Whether there is such a file."""
    return (HERE / path).exists()


def ReadContentOfTextFile(path):
    """The text of a file.

    Formerly ReadTextFile.
    """
    return (HERE / path).read_text().strip()


def ReadLinesOfTextFile(path):
    """The lines of a file."""
    return (HERE / path).read_text().splitlines()
