"""GGUF files from the Hugging Face hub, kept in its usual cache."""

import glob
import io
import os
import re
from collections.abc import Iterable
from typing import Any

from reknit.records.events import Downloading
from reknit.seams import Face
from reknit.seams.model import ModelError

DEFAULT_QUANT = "Q4_K_M"


def cached(name: str) -> str | None:
    from huggingface_hub import constants

    repository, quant = _split(name)
    folder = os.path.join(constants.HF_HUB_CACHE, "models--" + repository.replace("/", "--"))
    found = _chosen(glob.glob(f"{glob.escape(folder)}/snapshots/**/*.gguf", recursive=True), quant)
    return found[0] if found else None


def fetch(name: str, face: Face) -> str:
    if path := cached(name):
        return path
    import huggingface_hub
    from tqdm import tqdm

    class Progress(tqdm):  # type: ignore[type-arg]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **{**options, "file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> Any:
            face.emit(Downloading(name, int(self.n), int(self.total or 0)))

    repository, quant = _split(name)
    try:
        files = [
            each for each in huggingface_hub.list_repo_files(repository) if each.endswith(".gguf")
        ]
        paths = [
            huggingface_hub.hf_hub_download(repository, each, tqdm_class=Progress)
            for each in _chosen(files, quant)
        ]
    # The hub's client raises its HTTP library's errors as well as its own.
    except Exception as error:
        raise ModelError(
            f"cannot download it: {str(error).strip().partition(chr(10))[0]}"
        ) from error
    if not paths:
        there = f"it has {', '.join(files[:8])}" if files else "it has none at all"
        raise ModelError(f"{repository} has no {quant or DEFAULT_QUANT} GGUF file; {there}")
    return paths[0]


def _split(name: str) -> tuple[str, str]:
    repository, _, quant = name.removeprefix("hf/").partition(":")
    return repository, quant


def _chosen(files: Iterable[str], quant: str) -> list[str]:
    """One whole file, or else all the parts of a split one."""
    files = sorted(each for each in files if "mmproj" not in os.path.basename(each))
    wanted = re.compile(
        rf"(?i)(?<![a-z0-9]){re.escape(quant or DEFAULT_QUANT)}(?:-\d+-of-(\d+))?\.gguf$"
    )
    matches = {each: match for each in files if (match := wanted.search(each))}
    whole = [each for each, match in matches.items() if not match[1]]
    if not matches:
        return files if len(files) == 1 and not quant else []
    is_complete = len(matches) >= int(next(iter(matches.values()))[1] or 0)
    return whole[:1] or (list(matches) if is_complete else [])
