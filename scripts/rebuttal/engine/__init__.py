"""The one engine that every format runs on."""
