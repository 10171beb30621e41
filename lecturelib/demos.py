"""The interactive demos, each of which is one call. `dir(demos)` lists them."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lecturetools.classroom.demos import *  # noqa: F403
else:
    from lecturetools.classroom.demos import __all__, __dir__, __getattr__  # noqa: F401
