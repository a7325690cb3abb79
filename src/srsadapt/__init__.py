"""Translate clinician-scored word pairs into any language, and judge medical embeddings with them.

Each command of `srsadapt` is one of these functions. `__init__.pyi` lists them, and each is imported on first use, so
that starting is quick.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
