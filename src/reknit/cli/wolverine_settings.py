"""`wolverine.toml` and the old variables, as Reknit's settings."""

import os

from reknit import settings
from reknit.records.job import Origin, UsageError

FILE = "wolverine.toml"
DEFAULT_MODEL = "ollama/qwen2.5-coder:14b"
KEYS = {
    "model": "model",
    "max_iter": "max_iter",
    "max_json_retry": "reply_tries",
    "confirm": "confirm",
}
VARIABLES = {
    "DEFAULT_MODEL": "model",
    "WOLVERINE_MAX_ITER": "max_iter",
    "VALIDATE_JSON_RETRY": "reply_tries",
}


def dialect(cwd: str) -> tuple[settings.Dialect, list[str]]:
    """With a list that loading fills with what it skips: none of that stopped the old tool."""
    path = os.path.join(cwd, FILE)
    complaints: list[str] = []
    try:
        table = settings.toml(path).get("wolverine", {}) if os.path.isfile(path) else {}
        if not isinstance(table, dict):
            raise UsageError(f"{path}: wolverine must be a table")
    except UsageError as error:
        table, complaints = {}, [f"{error}; the file is skipped"]
    entries: list[settings.Entry] = []
    for name, value in table.items():
        if name in KEYS:
            entries.append((KEYS[name], value, name, Origin(path, True), cwd))
        else:
            complaints.append(f"{path}: {name} is none of {', '.join(KEYS)}; it is skipped")

    def accepts(entry: settings.Entry) -> bool:
        try:
            settings.value_of(entry)
        except UsageError as error:
            complaints.append(f"{error}; it is skipped")
            return False
        return True

    # The user did not name it, so at a remote address it needs consent as a project's model does.
    default = "model", DEFAULT_MODEL, "model", Origin("wolverine's default", True), cwd
    return settings.Dialect([default], VARIABLES.items(), entries, accepts), complaints
