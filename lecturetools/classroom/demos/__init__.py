"""The interactive demos. Each is one call, and lives in `_<its name>.py`. `__init__.pyi` lists them."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
