"""poker-arena: a poker tournament simulator for bots."""

import lazy_loader

__version__ = "0.1.0"

# The public names are listed in __init__.pyi. Each is imported when it is first used, so that
# `arena --help` and a plain bot stay light.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
