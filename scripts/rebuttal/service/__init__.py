"""All that a door may call: start a run, advance it, amend it, chat, and look back."""
