"""One family of errors. Each message names the file or field at fault, and the cause."""


class CantilenaError(Exception):
    """Something that the user can put right; shown as a message, never as a traceback."""


class InputError(CantilenaError, ValueError):
    """A file, melody or parameter that cannot be used."""


class LimitError(InputError):
    """Input past a stated limit of size or work."""


class ConstraintError(InputError):
    """A request for a melody that no melody of the style can meet."""


class UnsupportedError(InputError):
    """A question that the chosen algorithm cannot answer."""
