"""Words, flags, config and context become one frozen `Request`."""
