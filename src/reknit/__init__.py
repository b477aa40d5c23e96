"""Reknit, a self-healing program runner. The names here are the library: see docs/library.md."""

# Every run of the command imports this file, so each name is loaded only when it is asked for.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from reknit.live.decorator import heal
    from reknit.live.errors import Method, StepError
    from reknit.live.handlers import NONE, RAISE, RETRY, install, on_error

__all__ = ["NONE", "RAISE", "RETRY", "Method", "StepError", "heal", "install", "on_error"]

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'reknit' has no attribute {name!r}", name=name)
        home = {"heal": "decorator", "Method": "errors", "StepError": "errors"}.get(
            name, "handlers"
        )
        globals()[name] = getattr(__import__(f"reknit.live.{home}", fromlist=[name]), name)
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *__all__})
