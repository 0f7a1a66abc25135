"""Cantilena learns a melodic style, composes in it, recognises it and explains what it expects.

    import cantilena

    style = cantilena.train(cantilena.read("tunes/"))
    [piece] = cantilena.compose(style, cantilena.Controls(bars=16), seed=1)
    cantilena.save(piece.melody, "new.mid")

Each name is imported when it is first used, so that the command line starts at once.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
