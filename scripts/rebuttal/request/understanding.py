"""Folds a request's words into its options. Flags win, and what is passed over is warned of."""

from dataclasses import replace

from rebuttal import formats
from rebuttal.request import stances, vocabulary
from rebuttal.request.options import Options
from rebuttal.request.seating import is_left_out, tool_in
from rebuttal.request.settings import Settings
from rebuttal.request.targets import with_its_subject
from rebuttal.request.words import Grammar, Words


def understood(options: Options, settings: Settings) -> Options:
    """The options with the request's words folded in, and a format chosen."""
    also_words = [name for name, tool in settings.tools.items() if not tool.picked]
    grammar = Grammar(settings.tools, also_words)
    options, words = with_its_subject(options, grammar.parse)
    warnings = options.warnings + _overruled(options, words) + list(words.unread)
    tools_by_flag = bool(options.tools)
    options = replace(
        options,
        words="",
        topic=options.topic or words.topic,
        tools=options.tools or list(words.tools),
        without=[*options.without, *words.without],
        stances=options.stances or list(words.stances),
        judge=options.judge or words.judge,
        effort=options.effort or words.effort,
        rounds=words.rounds if options.rounds is None else options.rounds,
        warnings=warnings,
    )
    options = _without_the_doubtful(options, words, settings)
    if not tools_by_flag:
        options = _warned_of_tools_in_the_topic(options, words, settings)
    options = _with_everyone(options, settings)
    options = _with_a_format(_with_stances(options, words), words.format)
    if options.format == formats.FOR_ASKING:  # nobody has a second turn in which to use an answer
        options = replace(options, no_questions=True)
    if options.rounds is None and words.deep:
        options = replace(options, rounds=formats.get_format(options.format or "").rounds.deep)
    return options


def _overruled(options: Options, words: Words) -> list[str]:
    """Warnings for the tools that the words seat, and a flag unseats."""
    warnings = []
    by_flag = {spec.partition(":")[0].lower() for spec in options.tools}
    unseated = [spec for spec in words.tools if spec.partition(":")[0] not in by_flag]
    if by_flag and unseated:
        warnings.append(f"--tools beats the request's words, which name {', '.join(unseated)}.")
    if options.judge and words.judge not in (None, options.judge):
        warnings.append(f"--judge beats the request's words, which name {words.judge}.")
    return warnings


def _without_the_doubtful(options: Options, words: Words, settings: Settings) -> Options:
    """Code sent to the wrong vendor cannot be called back, so a doubt leaves the tool out."""
    seated = {tool_in(spec, settings.tools) for spec in [*options.tools, options.judge or ""]}
    names = [name for name in words.maybe_without if name not in [*seated, *options.without]]
    wider = replace(options, without=[*options.without, *names])
    if not names or not _everyone(wider, settings):
        return options
    for name in seated & settings.tools.keys():
        if is_left_out(settings.tools[name], None, names):
            return options
    return _warned(
        wider,
        f"The topic may ask to do without {', '.join(names)}, so that takes no seat. "
        "If that is only the subject, --tools or --judge seats it.",
    )


def _warned_of_tools_in_the_topic(options: Options, words: Words, settings: Settings) -> Options:
    chosen = [*options.tools, options.judge or "", *options.without]
    chosen += stances.compared(words.topic)  # these are plainly the subject
    heeded = {tool_in(spec, settings.tools) for spec in chosen}
    names = [name for name in words.maybe_tools if name not in heeded]
    if not names:
        return options
    return _warned(
        options,
        f"The request names {' and '.join(names)}, which was read as part of the topic and "
        "chose no seat. To choose, pass --tools, --judge or --without.",
    )


def _everyone(options: Options, settings: Settings) -> list[str]:
    tools = [settings.tools[name] for name in settings.pickable]
    return [tool.name for tool in tools if not is_left_out(tool, None, options.without)]


def _with_everyone(options: Options, settings: Settings) -> Options:
    """Where every tool is asked for, seats as many as the format has room for."""
    names = [spec.lower() for spec in options.tools]
    if len(names) != 1 or names[0] not in vocabulary.EVERY_TOOL or names[0] in settings.tools:
        return options
    room = len(formats.get_format(options.format or formats.USUAL_FOR_MANY).roles)
    everyone = _everyone(options, settings)
    options = replace(options, tools=everyone[:room])
    if everyone[room:]:
        return _warned(options, f"There is no seat left for {', '.join(everyone[room:])}.")
    return options


def _with_stances(options: Options, words: Words) -> Options:
    """Each option of a comparison gets an advocate, where the seats allow it."""
    if (words.stances or len(options.stances) > 1) and not options.topic:
        return replace(options, topic=stances.as_a_question(options.stances))
    compared = stances.compared(words.topic)
    format = options.format or words.format or formats.USUAL_FOR_MANY
    if options.stances or not compared or format not in formats.WITH_STANCES:
        return options
    if stances.can_take(format, compared) and len(options.tools) <= len(compared):
        return replace(options, stances=compared)
    return _warned(
        options,
        f"The seats do not match the {len(compared)} things to compare, so each seat chooses "
        "its own position. To give them out, pass --stance for each.",
    )


def _with_a_format(options: Options, in_words: str | None) -> Options:
    """The one that was asked for, unless it was asked for in words and has too few seats."""
    seats = max(len(options.tools), len(options.stances))
    format = options.format or in_words or formats.USUAL
    room = len(formats.get_format(format).roles)
    if options.format or seats <= room or room > 2:
        return replace(options, format=format)
    options = replace(options, format=formats.USUAL_FOR_MANY)
    if in_words:
        return _warned(options, f"A {in_words} seats {room}, so this is a {options.format}.")
    return options


def _warned(options: Options, warning: str) -> Options:
    return replace(options, warnings=[*options.warnings, warning])
