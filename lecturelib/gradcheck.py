"""Checking a hand-derived gradient against central differences."""

import time
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from lecturelib._support.settings import require_positive

_LONGEST_WAIT = 600  # seconds


@dataclass(frozen=True)
class GradientReport:
    """True if the check passed. `error` is ‖claimed - numerical‖ over the larger of their lengths."""

    claimed: np.ndarray
    numerical: np.ndarray
    tolerance: float

    @property
    def error(self) -> float:
        scale = np.linalg.norm([self.claimed.ravel(), self.numerical.ravel()], axis=1).max()
        if not np.isfinite(scale):
            return float("inf")
        return float(np.linalg.norm(self.claimed - self.numerical) / scale) if scale else 0.0

    def __bool__(self) -> bool:
        return self.error < self.tolerance

    def __repr__(self) -> str:
        # A pass prints no digits of the error: they are rounding noise, and differ between processors.
        if self:
            return f"PASSED: {self.claimed.size} partial derivatives, relative error under {self.tolerance:g}"
        if not np.isfinite(self.error):
            culprit = "loss" if np.isfinite(self.claimed).all() else "gradient"
            return f"FAILED: the {culprit} gave NaN or infinity. Look for an overflow in exp, or a log of 0."
        worst = np.unravel_index(np.abs(self.claimed - self.numerical).argmax(), self.claimed.shape)
        return (
            f"FAILED: relative error {self.error:.2g}, and the limit is {self.tolerance:g}\n"
            f"  worst at {[int(i) for i in worst]}: the formula gives {self.claimed[worst]:.5g}, "
            f"the loss changes at {self.numerical[worst]:.5g}{self._hint()}"
        )

    def _hint(self) -> str:
        if not (self.claimed.any() and self.numerical.any()):
            return ""
        factor = np.vdot(self.claimed, self.numerical) / np.vdot(self.numerical, self.numerical)
        if abs(factor - 1) < 0.01 or not GradientReport(self.claimed, factor * self.numerical, 1e-4):
            return ""
        return f"\n  every entry is {factor:.3g} times the true one: look for a lost sign or factor"


def check_gradient(
    loss: Callable[[np.ndarray], float],
    x: ArrayLike,
    gradient: ArrayLike,
    *,
    step: float = 1e-5,
    tolerance: float = 1e-6,
) -> GradientReport:
    """Compare `gradient`, claimed to be ∂loss/∂x at `x`, with (loss(x + h) - loss(x - h)) / 2h.

    loss: takes an array shaped like x, and returns one number. step: h, applied to one entry at a time.
    A check that would take over ten minutes is refused at once.
    """
    require_positive("step", step)
    require_positive("tolerance", tolerance)
    if not callable(loss):
        raise TypeError("loss must be a function of x, as in check_gradient(lambda x: x @ x, x, 2 * x).")
    point, claimed = np.array(x, dtype=np.float64), np.array(gradient, dtype=np.float64)
    if claimed.shape != point.shape:
        raise ValueError(f"The gradient has shape {claimed.shape}, but it needs that of x: {point.shape}.")

    def loss_after(index: tuple[int, ...], change: float) -> float:
        moved = point.copy()
        moved[index] += change
        value = loss(moved)
        if value is None or isinstance(value, tuple) or np.ndim(value) != 0:
            raise TypeError("loss must return one number. If yours returns gradients too, take its [0].")
        return float(value)

    slopes, quickest = [], float("inf")
    for index in np.ndindex(point.shape):
        started = time.perf_counter()
        slopes.append((loss_after(index, step) - loss_after(index, -step)) / (2 * step))
        quickest = min(quickest, time.perf_counter() - started)  # a first call may be slow for other reasons
        if len(slopes) == 3 and quickest * point.size > _LONGEST_WAIT:
            raise ValueError(
                f"x has shape {point.shape}, and the loss must be computed twice for each of its "
                f"{point.size:,} entries: about {quickest * point.size / 60:,.0f} minutes. "
                "Check the same formula on a few words in a few dimensions."
            )
    return GradientReport(claimed, np.reshape(slopes, point.shape), tolerance)
