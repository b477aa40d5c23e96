"""Failures in Go that are no fault of the code."""

import os

from reknit.languages.shared.scene import Scene
from reknit.records.evidence import shown


def advice(scene: Scene) -> str | None:
    failure = scene.case.failure
    if missing := scene.matching(r"no required module provides package ([^\s;:]+)"):
        return f"add the missing module: go get {missing[1]}"
    if scene.matching(r"GOPROXY=off|missing go.sum entry"):
        return "download the project's modules: go mod download"
    if not failure.frame:
        return None
    if "os.Args[" in failure.frame.code and scene.matching("out of range"):
        return f"it needs other arguments than it got: see `{failure.frame.code}`"
    if scene.error.is_a("UnknownName") and not failure.tests:
        folder = os.path.dirname(failure.frame.path)
        beside = {os.path.join(folder, name) for name in os.listdir(folder) if name.endswith(".go")}
        for tree in map(scene.tree_of, sorted(beside - set(failure.runtime.loaded))):
            names = [
                tree.source(each)
                for each in tree.all("binding")
                if tree.plays("function.name", each) or not tree.enclosing("function", each)
            ]
            if scene.error.details["name"] in names:
                return f"{shown(tree.path)} defines `{scene.error.details['name']}`; run the whole package: reknit {shown(folder)}"
    return None
