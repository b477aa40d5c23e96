"""With the flag `g`, `match` gives every match, and no groups."""

from collections.abc import Iterator

from reknit.languages.javascript import fault as faults
from reknit.languages.shared.scene import Scene
from reknit.records.repair import Reading

ERRORS = ("TypeError",)


def read(scene: Scene) -> Iterator[Reading]:
    fault = faults.of(scene)
    flow = fault.flow
    holders = [*fault.holders, *map(flow.container, fault.trail)] if fault.absent else []
    for call in (each for holder in holders for each in flow.trail(holder)):
        if not call.callee or call.name not in ("match", "exec"):
            continue
        # `exec` with it goes on from the last match, even in another text.
        if call.name == "exec" and call in call.inside("while_statement")["condition"]:
            continue
        for pattern in flow.trail(call.argument if call.name == "match" else call.receiver):
            if "g" in (flags := pattern["flags"]).text:
                edits = flags.becomes(flags.text.replace("g", ""))
                yield Reading("one match and its groups are meant, so no flag `g`", 0.75, edits)
