"""Failures in Ruby that are no fault of the code."""

import re

from reknit.languages.shared.scene import Scene
from reknit.records.evidence import shown

MALFORMED = ("JSON::ParserError", "CSV::MalformedCSVError", "Psych::SyntaxError", "EncodingError")


def advice(scene: Scene) -> str | None:
    error, failure = scene.error, scene.case.failure
    if error.is_a("Bundler::BundlerError"):
        return "install the project's gems: bundle install"
    if error.is_a("LoadError") and not error.details.get("path", "/").startswith(("/", ".")):
        return f"install the missing gem: gem install {error.details['path'].partition('/')[0]}"
    if error.is_a(*MALFORMED):
        source = shown(next(iter(failure.inputs), "the input"))
        return f"{source} is not valid ({' '.join(error.message.split())[:200]}); correct it"
    if not failure.frame:
        return None
    if error.is_a("KeyError") and "ENV" in failure.frame.code:
        return f"set the environment variable {error.details.get('key')}"
    if (
        re.search(r"\b(raise|fail) ", failure.frame.code)
        and not failure.tests
        and not error.is_a("NameError", "SyntaxError", "OSError")
    ):
        return f"the program's own check at {scene.frame.place} rejects its input: {error.message[:300]}"
    return None
