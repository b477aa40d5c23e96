"""Failures in Node that are no fault of the code."""

from reknit.languages.shared.scene import Scene
from reknit.records.evidence import shown


def advice(scene: Scene) -> str | None:
    error, failure = scene.error, scene.case.failure
    if error.details.get("code") == "ERR_UNKNOWN_FILE_EXTENSION":
        return "this Node.js cannot run TypeScript; install tsx: npm install --save-dev tsx"
    if missing := scene.matching(r"Cannot find (?:module|package) '((?:@[^/']+/)?[^./'][^/']*)"):
        return f"install the missing package: npm install {missing[1]}"
    if error.is_a("ParseError"):
        source = shown(next(iter(failure.inputs), "the input"))
        return f"{source} is not valid ({' '.join(error.message.split())[:200]}); correct it"
    is_thrown = failure.frame and "throw " in failure.frame.code and not failure.tests
    if is_thrown and not error.is_a("OSError", "ReferenceError", "SyntaxError"):
        return f"the program's own check at {scene.frame.place} rejects its input: {error.message[:300]}"
    return None
