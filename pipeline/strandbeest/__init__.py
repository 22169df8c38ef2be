"""From Jansen's holy numbers to a printable walking machine, its robot model and a simulation.

`__init__.pyi` lists the public names. Each loads on first use, so importing this costs nothing.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
