"""What a program says of a step. Decorating one imports this, so it imports nearly nothing."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    Confirm = bool | Callable[[str], bool]
    Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class Options:
    def __init__(
        self,
        model: str | None = None,
        idempotent: bool = False,
        confirm: "Confirm" = False,
        tests: str | None = None,
        editable: "Paths" = (),
    ) -> None:
        if not isinstance(idempotent, bool):
            raise TypeError(f"idempotent must be True or False, not {idempotent!r}")
        if not isinstance(confirm, bool) and not callable(confirm):
            raise TypeError(f"confirm must be True, False or a function, not {confirm!r}")
        if tests is not None and not (isinstance(tests, str) and tests.strip()):
            raise TypeError(f'tests must be a command such as "pytest -q", not {tests!r}')
        if model not in (None, "none"):
            from reknit.settings import READERS

            try:
                READERS["model"](model, "")
            except ValueError as wanted:
                raise ValueError(f"model must be {wanted}, not {model!r}") from None
        self.model, self.idempotent, self.confirm, self.tests = model, idempotent, confirm, tests
        paths = [editable] if isinstance(editable, str | os.PathLike) else editable
        self.editable = tuple(map(os.path.abspath, paths))
