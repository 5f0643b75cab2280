"""The tools that can take a seat. Only this folder knows a vendor's flags and events."""
