"""Mask secrets in whatever goes to a model, the screen or the journal."""

import os
import re
from collections.abc import Iterable
from typing import Any, TypeVar

from reknit.records.evidence import Failure

T = TypeVar("T")

MASK = re.compile(r"<secret-\d+>")
TELLING = ("text", "message", "code", "keys", "doc", "effects", "msg")
CUTS = (200, 80, 24)
SHORTEST = 6  # a shorter value would be found all over ordinary text
MANY = 500  # secrets: past this, indexing a text costs less than a search of it for each
NAME = (
    r"(?i:pass(?:word|wd|phrase)|secret|token|credentials?|authorization|(?<![a-z])(?:pass|auth|(?-i:pwd))"
    r"|_pwd|(?:api|access|private|secret|signing|license|encryption|master|session)[_-]?key)|_KEY"
)
SUFFIX = r"(?:[_-]\w{1,30})?"
SECRET_NAME = re.compile(rf"(?:{NAME}){SUFFIX}$")
NAMED = ("pass", "secret", "token", "credential", "auth", "pwd", "key")  # NAME has one of these
# Each pattern, with words of which its match has one: looking for those is far quicker.
# The last group that matched is the secret.
SHAPES = [
    (words, re.compile(pattern))
    for words, pattern in (
        (("-----",), r"-----BEGIN [A-Z ]*PRIVATE KEY-----((?s:.){16,8000}?)(?:-----END|\Z)"),
        (
            ("sk", "xai", "hf", "glpat", "npm", "pypi", "xox", "rk_"),
            r"\b((?:sk|xai|gsk|hf|glpat|npm|pypi|xox[abprs])[-_][\w-]{20,}"
            r"|[sr]k_(?:live|test)_\w{12,})",
        ),
        (
            ("gh", "github_", "akia", "asia", "aiza"),
            r"\b(gh[pousr]_\w{20,}|github_pat_\w{20,}|(?:AKIA|ASIA)[A-Z0-9]{16}|AIza[\w-]{30,})",
        ),
        (("eyj",), r"\b(eyJ[\w-]{8,2000}\.[\w-]{8,4000}\.[\w-]{8,})"),
        (("://",), r"://[^\s/:@'\"]{0,100}:([^\s/@'\"{}]{1,200})@"),
        (("bearer ", "basic "), r"\b(?:Bearer|Basic) ([\w.~+/=-]{16,})"),
        (
            NAMED,
            rf"""(?:{NAME}){SUFFIX}['"]?\]?(?:: ?\w+)? *[:=]=? *[rb]?(?:'([^'\n]+)'|"([^"\n]+)")""",
        ),
        (
            NAMED,
            rf"""(?:getenv|get|setdefault)\(['"]\w*(?:{NAME}){SUFFIX}['"], *['"]([^'"\n]+)['"]""",
        ),
        (NAMED, rf"""--[\w-]{{0,30}}(?:{NAME})(?:=|['"]?,? ['"]?)([^\s'"]+)"""),
        (NAMED, rf"""[?&;]\w{{0,30}}(?:{NAME})=([^\s&;'"{{}}]+)"""),
    )
]


class Masker:
    def __init__(self) -> None:
        self._masks: dict[str, str] = {}
        self.learn_values(value for name, value in os.environ.items() if SECRET_NAME.search(name))

    @property
    def count(self) -> int:
        """It grows with each secret that is met."""
        return len(self._masks)

    def learn(self, failure: Failure) -> None:
        """Know the run's secret-named values, so as to mask them under any other name too."""
        self.learn_values(
            value for name, value in failure.runtime.environment if SECRET_NAME.search(name)
        )
        frames = [frame for error in failure.error.chain() for frame in error.frames]
        for frame in frames:
            for name, value in (*frame.variables.items(), *frame.operands.items()):
                if value.type in ("str", "bytes") and SECRET_NAME.search(name.rstrip("'\"]")):
                    self.learn_values([value.text.removeprefix("b").removesuffix("...")[1:-1]])
                self.mask(value.text)
        self.mask(" ".join(failure.arguments))

    def learn_values(self, values: Iterable[str]) -> None:
        for value in values:
            if len(value) >= SHORTEST and not (value.startswith("/") and os.path.exists(value)):
                # A view of a value escapes some characters, and cuts a long one short.
                escaped = repr(value)[1:-1]
                for form in (
                    value,
                    escaped,
                    *(escaped[:length] for length in CUTS if len(escaped) > length),
                ):
                    self._mask_for(form)

    def _mask_for(self, secret: str) -> str:
        return self._masks.setdefault(secret, f"<secret-{len(self._masks) + 1}>")

    def mask(self, text: str) -> str:
        def hide(match: re.Match[str]) -> str:
            start, end = match.span(match.lastindex or 0)
            if MASK.search(text[start:end]):
                return match[0]
            return (
                text[match.start() : start]
                + self._mask_for(text[start:end])
                + text[end : match.end()]
            )

        folded = text.casefold()
        for words, shape in SHAPES:
            if any(map(folded.__contains__, words)):
                text = shape.sub(hide, text)
        known = list(self._masks)
        if len(known) > MANY:
            pieces = {text[at : at + SHORTEST] for at in range(len(text))}
            known = [each for each in known if {each[:SHORTEST], each[-SHORTEST:]} <= pieces]
        for secret in sorted(known, key=len, reverse=True):
            if len(secret) >= SHORTEST and secret not in "<secret->":
                text = text.replace(secret, self._masks[secret])
        return text

    def unmask(self, text: str) -> str:
        secrets = {mask: secret for secret, mask in self._masks.items()}
        return MASK.sub(lambda match: secrets.get(match[0], match[0]), text)

    def mask_findings(self, content: Any) -> Any:
        """Mask a probe's report, but not its paths and names, by which it is understood."""
        if isinstance(content, list | tuple):
            return [self.mask_findings(each) for each in content]
        if not isinstance(content, dict):
            return content
        return {
            key: self.mask_all(value)
            if key in TELLING and not isinstance(value, dict)
            else self.mask_findings(value)
            for key, value in content.items()
            if key != "environment"
        }

    def mask_all(self, content: T) -> T:
        """Mask each string of a record, or of nested lists and dictionaries."""
        result: Any = content
        if isinstance(content, str):
            result = self.mask(content)
        elif isinstance(content, list | tuple):
            result = type(content)(map(self.mask_all, content))
        elif isinstance(content, dict):
            result = {key: self.mask_all(value) for key, value in content.items()}
        elif hasattr(content, "__dataclass_fields__"):
            result = type(content)(**self.mask_all(vars(content)))
        return result  # type: ignore[no-any-return]
