"""Build, refresh and study datasets of idiom translations.

The names in `__all__` are the public interface, and everything else is private. Each loads on first use,
so importing the package is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
