"""Start a script in Ruby, through Bundler where the project has a Gemfile."""

import contextlib
import os

from reknit.languages import launching

HOOK = os.path.join(launching.PROBE, "ruby", "probe.rb")


class Launcher(launching.Launcher):
    programs = ("ruby",)

    def command(self, is_trial: bool, stack: contextlib.ExitStack) -> list[str]:
        plain = [self.executable, "-r", HOOK]
        found = launching.upwards(os.path.dirname(self.script), "Gemfile", "gems.rb")
        gemfile = os.environ.get("BUNDLE_GEMFILE") or next(filter(self.project.owns, found), None)
        if not gemfile:
            return [*plain, *self.words]
        # What `bundle exec` does, without a second start of Ruby.
        return [f"BUNDLE_GEMFILE={gemfile}", *plain, "-rbundler/setup", *self.words]
