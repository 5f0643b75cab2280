"""How the engine interrupts a format. Neither is an Exception, so no format can swallow one."""


class Waiting(BaseException):
    """A question awaits the user."""


class Stopped(BaseException):
    """The arguing ends here, for the reason given."""
