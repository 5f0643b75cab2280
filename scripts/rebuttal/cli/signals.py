"""What the signals that end a command do."""

import signal

SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def interrupt_on_signals() -> None:
    """Each raises KeyboardInterrupt, unless nohup has turned it off."""
    for number in SIGNALS:
        under_nohup = number == signal.SIGHUP and signal.getsignal(number) == signal.SIG_IGN
        if not under_nohup:
            signal.signal(number, signal.default_int_handler)


def ignore_signals() -> None:
    """For the last clean-up, which a second signal must not cut short."""
    for number in SIGNALS:
        signal.signal(number, signal.SIG_IGN)
