"""The course's diagrams. Each is a module here with a function `draw()`, which uses `_kit.Sketch`."""

import pkgutil
from importlib import import_module

from lecturelib._support.settings import require_choice


def names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]


def diagram(name: str) -> None:
    """Draw a model or an idea, such as "skipgram" or "map", on a new figure. A wrong name lists them all."""
    require_choice("The diagram", name, names())
    import_module(f"{__name__}.{name}").draw()
