"""The exit statuses. Programs rely on them."""

FAILED = 1
USAGE = 2
GATED = 3
CANCELLED = 130
BY_STATE = {
    "done": 0,
    "needs_input": 42,
    "running": 75,
    "failed": FAILED,
    "interrupted": FAILED,
    "cancelled": CANCELLED,
}
