"""The process that watches over one trial under Landlock. It uses the standard library only.

With no namespaces, nothing can be mounted. So the warden traces the trial, and points each path
that it names at the place that stands for it (`view`). That is for likeness, and not for safety:
Landlock lets neither process write outside the scratch folder, whatever path is used. The calls
that Landlock does not govern on every kernel, such as chmod and connect, are made by the warden
itself, so that a trial cannot change their arguments after the check.
"""
