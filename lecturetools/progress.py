"""One progress bar for the terminal and the notebook."""

import sys

from tqdm import tqdm


def progress_bar(description: str, total: float) -> tqdm:
    """Plain text, so that a saved notebook keeps no dead widget. TQDM_DISABLE=1 turns it off."""
    # Jupyter paints stderr as it paints an error; a terminal's stdout may be piped to a program.
    stream = sys.stdout if "ipykernel" in sys.modules else sys.stderr
    layout = "{desc}: {percentage:3.0f}% |{bar:20}| {elapsed}, {remaining} left{postfix}"
    return tqdm(desc=description, total=total, file=stream, bar_format=layout, leave=False, mininterval=0.25)
