"""Measures whether a full review finds more real bugs than its reviewers' first turns do.

It reviews real releases from PyPI and npm with the tools that you have. See docs/accuracy.md.
"""

import argparse
import asyncio
import signal
import sys
from pathlib import Path

import common  # noqa: F401  It puts the product on the path.
from trials import cases, product
from trials.report import report
from trials.running import Runner
from trials.verifying import verify

from rebuttal.errors import RebuttalError, UsageError
from rebuttal.service.probing import examine_sandbox

KINDS = ["reviews", "plants"]


def absolute(text: str) -> Path:
    return Path(text).expanduser().resolve()


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    verifying = commands.add_parser("verify", help="run the cases' own checks; no model is called")
    running = commands.add_parser("run", help="make the reviews that are not yet finished")
    scoring = commands.add_parser("score", help="print the tables for what is finished")
    for command, work in ((verifying, verify_all), (running, run), (scoring, score)):
        command.set_defaults(work=work)
        command.add_argument("--cases", type=absolute, default=cases.CASES, help="another case set")
    for command in (running, scoring):
        command.add_argument("results", type=absolute, help="the folder that holds the results")
    for command in (verifying, running):
        command.add_argument("packages", nargs="*", help="only these packages' cases")
    running.add_argument("--tools", help="the reviewers, as for `debate review`")
    running.add_argument("--judge", help="the judge, as for `debate review`")
    running.add_argument("--config", type=absolute, help="a YAML config whose paths are absolute")
    running.add_argument("-j", "--jobs", type=positive, default=1, help="packages to take at once")
    running.add_argument("--only", choices=KINDS, help="the real reviews, or the false findings")
    running.add_argument("--dry-run", action="store_true", help="only say how many calls it takes")
    return parser.parse_args()


async def require_sandbox() -> None:
    health = await examine_sandbox()
    if health.name is None:
        raise UsageError(f"The benchmark needs probes. {health.fix}")


async def verify_all(options: argparse.Namespace) -> bool:
    packages = cases.by_package(cases.load(options.cases), options.packages)
    await require_sandbox()
    return all([await verify(case) for package in packages.values() for case in package])


async def run(options: argparse.Namespace) -> bool:
    packages = cases.by_package(cases.load(options.cases), options.packages)
    await require_sandbox()
    seating = await product.seat(options.tools, options.judge, options.config)
    runner = Runner(options.results, packages, [options.only] if options.only else KINDS, seating)
    runner.announce()
    return options.dry_run or await runner.run(options.jobs)


async def score(options: argparse.Namespace) -> bool:
    report(options.results, cases.load(options.cases))
    return True


async def until_stopped(options: argparse.Namespace) -> bool:
    asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, asyncio.current_task().cancel)
    return await options.work(options)


def main() -> int:
    try:
        return 0 if asyncio.run(until_stopped(parse())) else 1
    except (RebuttalError, OSError) as error:
        print(error, file=sys.stderr)
        return 2
    except (KeyboardInterrupt, asyncio.CancelledError):
        print("Stopped. Run the same command again to go on.", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
