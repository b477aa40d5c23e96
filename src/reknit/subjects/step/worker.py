"""Run copies of failed calls. The sandbox starts this module, and names a file of orders."""

import functools
import io
import itertools
import os
import pickle
import random
import sys
import tempfile
import types
from collections.abc import Callable, Collection, Iterator
from typing import Any

from reknit import collector
from reknit.probe import effects, views
from reknit.probe.runners import forks, inputs
from reknit.subjects.step import (
    gist,
    graft,
    instructions,
    origin,
    pickling,
    restore,
    watch,
)

MAX_ITEMS = 10_000
MAX_RESULT = 100_000

Task = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]


@collector.calmed()
def main() -> None:
    with open(sys.argv[1], "rb") as file:
        orders = pickle.load(file)
    try:
        tasks = restore.load(orders["outline"], orders.pop("data"))
        spaces = {key: vars(module) for key, module in restore.modules.items()}
        graft.into(spaces, pickle.loads(orders["grafts"]), exactly=True)
        tasks = [(each[0], *instructions.into(each[1], each[2], orders["texts"])) for each in tasks]
    except Exception as error:
        restore.report(obstacle=f"its state cannot be rebuilt ({type(error).__name__}: {error})")
    if orders["purpose"] == "trial":
        # The probe reports an exception. What is printed here shows how the repaired step behaves.
        for each in (_run(*tasks[0]), *tasks[0][1], *tasks[0][2].values()):
            print(views.whole(each, MAX_RESULT))
    elif orders["purpose"] == "vary":
        restore.report(**_varied(*tasks[0]))
    else:
        observe = functools.partial(_observed, spaces, watch.existing(), orders["place"])
        seen = [
            forks.collect(functools.partial(observe, each), orders["seconds"]) for each in tasks
        ]
        restore.report(seen=seen)


def _run(function: Callable[..., Any], args: Any, kwargs: Any) -> object:
    result = function(*args, **kwargs)
    if isinstance(result, types.CoroutineType):
        import asyncio

        return asyncio.run(result)
    is_generator = isinstance(result, types.GeneratorType)
    return list(itertools.islice(result, MAX_ITEMS)) if is_generator else result


def _varied(function: Callable[..., Any], args: Any, kwargs: Any) -> dict[str, list[str]]:
    """The results of the call, and of others like it if there is time for many."""

    @functools.wraps(function)
    def call(*values: Any) -> object:
        named = dict(zip(kwargs, values[len(args) :], strict=True))
        return _run(function, values[: len(args)], named)

    first = inputs.Call(call, [*args, *kwargs.values()], {}, False)
    # An overrun is never a difference, so this call, at least, must have a result.
    tries = inputs.results([first] * inputs.MAX_OVERRUNS)
    if not (known := next((each for each in tries if each != "!Overrun"), None)):
        # A trial shows only the start of a large result.
        result = call(*first.arguments)
        digest = pickling.digest([result, first.arguments], {}) or b""
        text = f"{views.show(result)[:50]} (digest {digest.hex()[:16]})"
        return {"calls": ["this call"], "results": [text]}
    others = inputs.derived([first])
    described = [each.describe() for each in (first, *others)]
    return {"calls": described, "results": [known, *inputs.results(others)]}


def _observed(
    spaces: pickling.Spaces, old: Collection[int], place: tuple[str, int], task: Task
) -> Iterator[dict[str, Any]]:
    """In a fork, make the call twice. The second shows what differs anyway, and has warm caches."""
    log, printed = effects.Log({}, []), io.StringIO()
    sought = None  # to follow lines is slow, and only a call that no longer fails needs it

    with pickling.by_value(spaces), tempfile.TemporaryFile() as raw:
        os.dup2(raw.fileno(), 1)
        vars(sys.stdout)["write"] = printed.write
        _state(task, spaces)  # pickling leaves a note on each class, the first time
        before = _state(task, spaces)
        log.written.clear()
        for _ in range(2):
            sys.settrace(watched := watch.Watch(spaces, old, sought, printed.getvalue))
            failure = _failure(task, spaces)
            sys.settrace(None)
            after = _state(task, spaces) | _library_state(watched.libraries)
            changed = [name for name, state in after.items() if before.get(name, state) != state]
            changed += [name for name in after if name not in before and "." not in name]
            sys.stdout.flush()
            seen: Any = log.summary(False)
            log.ignore_this_thread(False)
            files = [path for path in log.written if not path.endswith(".log")]
            did = [*(f"changed {name}" for name in changed), *seen["effects"]]
            did += [f"wrote {path}" for path in files]
            did += ["wrote to stdout"] * bool(os.fstat(1).st_size)
            sent = printed.getvalue() if failure else watched.printed_before
            yield {"did": did, "failure": failure, "printed": sent, "ran": watched.ran}
            if did:
                return
            before, sought = after, None if failure else place
            printed.truncate(printed.seek(0))


def _failure(task: Task, spaces: pickling.Spaces) -> tuple[str, gist.Locals] | None:
    try:
        _run(*task)
    except Exception as error:
        sys.settrace(None)
        ours = set(map(id, spaces.values()))
        own = [entry for entry in origin.stack(error) if id(entry.tb_frame.f_globals) in ours]
        return type(error).__name__, gist.of_stack(own)
    return None


def _state(task: Task, spaces: pickling.Spaces) -> dict[str, object]:
    values = {
        "a variable that it closes over": task[0],
        "the state of `random`": random.getstate(),
        "the environment": (dict(os.environ), os.getcwd()),
    }
    state: dict[str, object] = {
        name: pickling.digest(each, spaces) for name, each in values.items()
    }
    state["an argument"] = [pickling.digest(each, spaces) for each in (*task[1], *task[2].values())]
    for key, space in spaces.items():
        for name, value in space.items():
            if name[:2] != "__" and type(value) not in (restore.Missing, types.ModuleType):
                label = f"`{name}` in {key.replace('.', '/')}"
                state[label] = pickling.digest(value, spaces) or object()
    return state


def _library_state(libraries: pickling.Spaces) -> dict[str, object]:
    return {
        f"`{key}.{name}`": gist.of(value, with_fields=True)
        for key, space in libraries.items()
        for name, value in space.items()
        if name[:2] != "__"
    }


if __name__ == "__main__":
    main()
