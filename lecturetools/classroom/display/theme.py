"""One look for every picture: large type for a projector, and Okabe and Ito's colour-blind-safe colours."""

import logging
from typing import Any

import matplotlib
import numpy as np
from cycler import cycler
from matplotlib.font_manager import get_font_names

# These two mean input vectors and output vectors, in formulas too, so the ordinary cycle leaves them out.
V = "#0072B2"
U = "#D55E00"
GREY = "#767676"

# What Linux, Windows and macOS come with. Before 3.11, matplotlib finds Noto's Chinese only under "JP".
_CHINESE_FONTS = [
    "Noto Sans CJK SC", "Noto Sans CJK JP", "Noto Sans SC", "Source Han Sans SC", "Microsoft YaHei",
    "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS", "SimHei", "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei", "Droid Sans Fallback",
]  # fmt: skip
CHINESE_FONT = sorted(set(_CHINESE_FONTS) & set(get_font_names()), key=_CHINESE_FONTS.index)[:1]
# Several of them have no bold, and matplotlib would say so under every picture, even one with no Chinese.
logging.getLogger("matplotlib.font_manager").addFilter(
    lambda record: not any(f"for {font}, now using" in record.getMessage() for font in CHINESE_FONT)
)

THEME: Any = {
    "axes.prop_cycle": cycler(color=["#009E73", "#E69F00", "#CC79A7", "#56B4E9", "#000000"]),
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": 14,
    "figure.constrained_layout.use": True,
    "figure.dpi": 100,
    "figure.facecolor": "white",  # also under JupyterLab's dark theme
    "figure.figsize": (9, 3.8),
    "font.family": ["sans-serif", *CHINESE_FONT],
    "font.size": 13,
    "image.cmap": "cividis",
    "legend.frameon": False,
    "lines.linewidth": 2.5,
    "lines.markersize": 7,
}


def use_theme() -> None:
    """Give every later plot the course's look, and print arrays to three decimals."""
    matplotlib.rcParams.update(THEME)
    np.set_printoptions(precision=3, suppress=True, linewidth=100)
