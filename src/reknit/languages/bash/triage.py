"""Failures of a shell script that are no fault of its code."""

from reknit import spelling
from reknit.languages.shared.scene import Scene


def advice(scene: Scene) -> str | None:
    error = scene.error
    if not scene.case.failure.frame:
        return None
    if b"\r\n" in scene.case.workspace.source(scene.frame.path).data:
        return f"{scene.frame.place} has Windows line ends, which Bash takes as text; run dos2unix on the file"
    if scene.matching(r"^\$?\d: (unbound variable|.*)"):
        return f"it needs other arguments than it got: see `{scene.frame.code}`"
    if error.is_a("UnknownName"):
        name = error.details["name"]
        parts = ("binding", "function.name")
        known = [
            tree.source(node) for tree in scene.trees for part in parts for node in tree.all(part)
        ]
        if name not in known and not spelling.near(name, known):
            is_program = scene.matching("command not found")
            return (
                f"install the program {name}, or put it on PATH"
                if is_program
                else f"set the environment variable {name}"
            )
    if error.is_a("CommandFailed") and error.details["said"]:
        return f"a program that it runs failed: {error.details['said']}"
    return None
