"""A pull request may hold a stranger's code, which is run only when the user asks."""

from rig.github import NUMBER

from real.test_pull_requests import github, world  # noqa: F401


def test_probes_are_off_for_a_pull_request_until_asked_for(world, github):  # noqa: F811
    assert world.json("review", "--pr", NUMBER, "--dry-run")["probes"] is False
    assert world.json("review", "--pr", NUMBER, "--dry-run", "--probes")["probes"] is True
