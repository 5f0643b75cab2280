"""The files of a run's folder that the store itself keeps."""

JOURNAL = "journal.jsonl"
LOCK = "lock"
CHAT = "chat.jsonl"
CHAT_LOCK = "chat.lock"
CANCEL = "cancel"  # asks the lock's holder to stop
SUMMARY = "summary.json"
PROGRESS = "progress.json"
PARENT = "parent"  # the id of the run that this one follows on from
RELAYED = "relayed"  # how many turns a host has been shown
WORKER_LOG = "worker.log"
