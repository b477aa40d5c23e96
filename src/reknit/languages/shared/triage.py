"""Is the failure a fault of the code? If not, what the user should do instead.

A dialect puts errors of the machine into the families that Python has for them.
"""

from reknit.languages.shared.scene import Scene
from reknit.languages.triage import before_source, system_error
from reknit.records.repair import SURE


def advice(scene: Scene) -> str | None:
    failure, dialect = scene.case.failure, scene.dialect
    if not dialect.executable:
        return f"{dialect.title} is not installed, or not on PATH; {dialect.install}"
    if said := before_source(failure) or dialect.advice(scene):
        return said
    if failure.kind == "syntax":
        return None
    for each in scene.error.chain():
        if each.is_a("OSError"):
            return system_error(each)
    if failure.tests:  # to reject a test's input is as much a fault as to give a wrong answer
        return None
    if not failure.frame:
        is_stuck = failure.kind == "timeout"
        return (
            "it gave no stack; allow it more --timeout"
            if is_stuck
            else "the failure is outside the project's own code"
        )
    return rejection(scene) if scene.error.is_a("Deliberate") else None


def rejection(scene: Scene) -> str:
    said = scene.message.partition("\n")[0][:300]
    return f"the program's own check at {scene.frame.place} rejects its input: {said}"


def is_mendable(scene: Scene) -> bool:
    """Whether a rule is sure of a failure that may also mean that something is missing."""
    return any(each.support >= SURE for each in scene.case.language.readings(scene.case))
