"""The files of a run's folder that the store itself keeps."""

JOURNAL = "journal.jsonl"
LOCK = "lock"
CHAT = "chat.jsonl"
CHAT_LOCK = "chat.lock"
CANCEL = "cancel"  # asks the lock's holder to stop
SUMMARY = "summary.json"
PROGRESS = "progress.json"
