"""What `Printf` and its kin say of a value's type."""

import re

from reknit.languages.go import scopes
from reknit.languages.shared.scene import Scene

VERB = re.compile(r"%[-+# 0]*[\d.]*([a-zA-Z%])")


def verbs(scene: Scene, name: str) -> set[str]:
    """Those by which anything that mentions a name is printed, as it is or in a sum."""
    found = set()
    for root in scene.roots:
        for call in scopes.calls(root, r"\w+\.(\w*[pP]rint|Error|Fatal)f"):
            arguments = call["arguments"].children
            start = next((at for at, each in enumerate(arguments) if each.plays("string")), 0)
            letters = VERB.findall(arguments[start].text) if arguments else []
            taking = [letter for letter in letters if letter != "%"]
            for letter, value in zip(taking, arguments[start + 1 :], strict=False):
                if re.search(rf"(?<!len\()\b{name}\b", value.text):
                    found.add(letter)
    return found
