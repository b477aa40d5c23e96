"""Whether there is a sandbox and a model, and if not, what to do."""

import contextlib
from importlib.metadata import version

from reknit import sandbox
from reknit.cli import doctor
from reknit.journal import Journal
from reknit.llm import hub, ollama
from reknit.llm.cascade import DEFAULT
from reknit.records.job import Settings
from reknit.seams.model import ModelError
from reknit.secrets import Masker
from reknit.server.schemas import Check, Health, Limits
from reknit.server.site import Site


class Checks:
    def __init__(self, site: Site, journal: Journal) -> None:
        self._site, self._journal = site, journal
        self._sandbox: Check | None = None

    def health(self, workers: int) -> Health:
        settings = self._site.settings()
        findings = doctor.model_findings(settings, self._journal) if settings.model != () else ()
        return Health(
            version=version("reknit"),
            sandbox=self.sandbox(),
            models=[*map(_check, findings)],
            available=_available(settings),
            limits=Limits(workers=workers),
        )

    def sandbox(self) -> Check:
        """One that holds is not checked again. If it breaks later, a job fails and runs nothing."""
        if not self._sandbox or self._sandbox.problem:
            standings = sandbox.survey(self._site.settings())
            best = next((each for each in standings if each.holds), standings[0])
            self._sandbox = Check(name=best.name, problem=best.problem, fix=best.fix)
        return self._sandbox


def _check(finding: doctor.Finding) -> Check:
    name, _, text = finding.text.partition(": ")
    if finding.level == "note":  # that there is no model
        name, text = "", finding.text
    problem, fix = (None, None) if finding.level == "ok" else Masker().mask_all((text, finding.fix))
    return Check(name=name, problem=problem, fix=fix)


def _available(settings: Settings) -> list[str]:
    """Those that are named in the settings, and the local ones."""
    names = [*(settings.model or ()), *[DEFAULT] * bool(hub.cached(DEFAULT))]
    with contextlib.suppress(ModelError):
        server = ollama.Server(settings.ollama_host)
        for name, model in server.models().items() if server.is_local else ():
            if not model.get("remote_host") and "embed" not in name:
                names.append(f"ollama/{name.removesuffix(':latest')}")
    return list(dict.fromkeys(names))
