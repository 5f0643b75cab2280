"""Completes a caller's options from the folder that it works in, and from the config."""

import os
from dataclasses import replace
from typing import cast

from rebuttal.formats import format_for, get_format
from rebuttal.request.documents import seen_from
from rebuttal.request.options import Options
from rebuttal.request.runs_folder import runs_root
from rebuttal.request.settings import Settings
from rebuttal.text.paths import looks_like_a_path


def completed(options: Options, settings: Settings) -> Options:
    """Options whose words have been understood, with what they left to the settings."""
    config = settings.config
    options = replace(
        _located(options, settings.folder),
        max_calls=options.max_calls or config.max_calls,
        max_minutes=options.max_minutes or config.max_minutes,
        max_cost=options.max_cost or config.max_cost,
        config=settings.chosen,
        runs_dir=str(runs_root(options.runs_dir, settings.folder, settings.chosen)),
    )
    if not get_format(options.format or "").has_outcome:
        return options
    # The config has one section, `review`, for all that `debate review` does.
    section = config.of_format(format_for("plan"))
    fail_on = options.fail_on or cast(str | None, section.get("fail_on"))
    fail_at = options.fail_at or cast(str | None, section.get("fail_at"))
    in_ci = bool(fail_on or fail_at) and options.unattended
    return replace(
        options, fail_on=fail_on, fail_at=fail_at, no_questions=options.no_questions or in_ci
    )


def _located(options: Options, folder: str) -> Options:
    """Each path starts from `folder`, which need not be the process's own."""
    target = options.target
    if target and target.kind == "patch":
        target = replace(target, name=seen_from(folder, target.name))
    own = dict(options.own)
    for option in get_format(options.format or "").options:
        if option.shapes_briefs and option.name in own:
            own[option.name] = _located_brief(own[option.name], folder)
    instructions = options.system_prompt_file
    return replace(
        options,
        plan=options.plan and seen_from(folder, options.plan),
        output=options.output and seen_from(folder, options.output),
        system_prompt_file=instructions and seen_from(folder, instructions),
        target=target,
        own=own,
    )


def _located_brief(value: object, folder: str) -> object:
    """A brief is given as a name, a text or a path, or as a list of those."""
    if isinstance(value, list):
        return [_located_brief(each, folder) for each in value]
    path = seen_from(folder, str(value))
    return path if looks_like_a_path(str(value)) or os.path.isfile(path) else value
