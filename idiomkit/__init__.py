"""Build, refresh and study datasets of idiom translations.

The names in `__all__` are the public interface, and everything else is private. Each loads on first use,
so importing the package is quick.
"""

from types import FunctionType

import lazy_loader

from idiomkit.errors import explaining_file_errors

_load, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    """Every public function raises the system's errors as ours."""
    public = _load(name)
    if isinstance(public, FunctionType):
        public = explaining_file_errors()(public)
        public.__module__ = __name__  # where `pickle` finds it, to send it to another process
    globals()[name] = public
    return public
