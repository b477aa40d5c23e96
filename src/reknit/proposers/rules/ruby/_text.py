"""Which values are text that the program read, and what that text looks like."""

import re

from reknit import bad_data
from reknit.languages.shared.code import Code
from reknit.proposers.rules.ruby import _program
from reknit.proposers.rules.ruby._flow import FOLDING, MAPPING, ONE_ELEMENT, SAME_ELEMENTS, Flow
from reknit.proposers.rules.ruby._program import arguments, key_of, method

TEXT = {"gets", "readline", "read", "chomp", "strip", "sub", "gsub", "tr", "delete_prefix"}
TEXTS = {
    "split",
    "captures",
    "match",
    "readlines",
    "lines",
    "chars",
    "each_line",
    "foreach",
    "scan",
}


class Texts:
    """A depth is 0 for text, 1 for a list of texts, 2 for a table, and None for anything else."""

    def __init__(self, flow: Flow) -> None:
        self.flow, self.scene = flow, flow.scene
        self._depths: dict[Code, int | None] = {}

    def depth(self, code: Code) -> int | None:
        depths = map(self.own_depth, self.flow.origins(code))
        return next((each for each in depths if each is not None), None)

    def own_depth(self, code: Code) -> int | None:
        """Of an expression that is more than a name for another."""
        if code not in self._depths:
            self._depths[code] = None  # a value may go round in a circle
            self._depths[code] = self._measured(code)
        return self._depths[code]

    def _less(self, code: Code, levels: int = 1) -> int | None:
        depth = self.depth(code)
        return None if depth is None or depth < levels else depth - levels

    def _measured(self, code: Code) -> int | None:
        if code.text in ("ARGV", "ENV"):
            return 1
        if re.fullmatch(r"\$\d|gets", code.text):
            return 0
        if code.type == "element_reference" or method(code) == "fetch":
            holder, key = code["object"] or code["receiver"], _key(code)
            if self.flow.steps(code) and key_of(key):
                return None
            if self._json_values(key_of(key)):
                return 0
            return self.depth(holder) if key.type == "range" else self._less(holder)
        if code.type == "call":
            return self._of_call(code)
        return self._of_binding(code) if code.type == "identifier" else None

    def _of_call(self, call: Code) -> int | None:
        name, receiver = method(call), call["receiver"]
        if receiver.text == "CSV":
            return (
                None if call["arguments"].matching(r"\bconverters") else 2 - (name == "parse_line")
            )
        if name in TEXT or name in TEXTS:
            return (name in TEXTS) + (name == "scan" and bool(call["arguments"].matching(r"/.*\(")))
        if name in MAPPING:
            if call["arguments"].matching("&:(strip|chomp|to_h)"):
                return self.depth(receiver)
            inner = (
                1 if call["arguments"].matching("&:split") else self.depth(call["block"]["body"])
            )
            return None if inner is None else inner + 1
        if name in SAME_ELEMENTS or name == "to_h" or (name in ONE_ELEMENT and arguments(call)):
            return self.depth(receiver)
        return self._less(receiver) if name in ONE_ELEMENT else None

    def _of_binding(self, name: Code) -> int | None:
        parent = name.parent
        if parent.type == "rest_assignment":
            return self.depth(parent.parent.parent["right"])
        if parent.type == "left_assignment_list":
            return self._less(parent.parent["right"])
        if parent.type != "block_parameters":
            return None
        call, place = parent.parent.parent, parent.children.index(name)
        source = call if method(call) in TEXTS else call["receiver"]
        if method(call) in FOLDING:
            return self._less(source) if place else None
        if call["method"].matching("with_(index|object)"):
            return None if place else self._less(source)
        return self._less(source, min(2, len(parent.children)))

    def _json_values(self, key: str) -> list[str]:
        """Those under a key that are in quotes."""
        pattern = rf'"{re.escape(key.strip(":").strip(chr(34)))}"\s*:\s*"([^"]*)"'
        inputs = self.scene.case.failure.inputs.values() if key else ()
        return [value for text in inputs for value in re.findall(pattern, text)]

    def samples(self, site: Code) -> list[str]:
        """Values that it has in this run's input; none where that cannot be told."""
        failure, key = self.scene.case.failure, _key(site)
        if site.text.startswith("ARGV"):
            return list(failure.arguments[int(key.text) :][:1] if key.text.isdigit() else ())
        if name := key_of(key).strip(':"'):
            found = self._json_values(key_of(key)) or bad_data.peers_of(name, failure.inputs)
        else:
            found = self._column(site)
        if found:
            return found
        held = self.scene.frame.variables.get(site.text) or _program.value_of(self.scene, site)
        if not held or held.type != "String":
            return []
        value = held.text[1:-1].removesuffix("\\n").strip()
        return [value, *bad_data.peers_of(value, failure.inputs)]

    def _column(self, site: Code) -> list[str]:
        """Of a field that is taken by its place in a line."""
        if site.parent.type == "left_assignment_list":
            whole, place = site.parent.parent["right"], site.parent.children.index(site)
        elif re.fullmatch(r"-?\d+", _key(site).text) and site["object"]:
            whole, place = site["object"], int(_key(site).text)
        else:
            return []
        origins = self.flow.origins(whole)
        parts = (each for origin in origins for each in origin.find("call"))
        split = next((each for each in parts if method(each) == "split"), None)
        if split:
            mark = key_of(split["arguments"].child(0)).strip('"').replace("\\t", "\t").strip(" ")
        else:
            mark = "," if "CSV" in site.tree.text else "\0"
        lines = (
            line for text in self.scene.case.failure.inputs.values() for line in text.split("\n")
        )
        rows = (line.split(mark or None) for line in lines)
        return [row[place] for row in rows if -len(row) <= place < len(row) > 1]


def _key(code: Code) -> Code:
    return code.child(1) if code.type == "element_reference" else code["arguments"].child(0)
