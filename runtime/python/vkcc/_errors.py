"""The package's own exceptions. An argument of the wrong kind is a TypeError or a ValueError."""


class Error(RuntimeError):
    """The compiler or the runtime refused something."""


class CompileError(Error):
    """Its text is the compiler's diagnostics."""


class KernelError(Error):
    """A kernel reported a failure, such as an assertion or a check."""
