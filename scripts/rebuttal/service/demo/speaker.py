"""The demo's tool: `speaker.py STORY` speaks the turn that DEBATE_TURN names, a line at a time."""

import json
import os
import sys
import time
import tomllib

NO_CHAT = (
    "I am a script, so I have nothing more to say. In a real debate this seat would answer you."
)


def reply(story_file: str, turn: str, prompt: str) -> str:
    """What the story has for a turn. One with no reply of its own is a ruling."""
    with open(story_file, "rb") as file:
        story = tomllib.load(file)
    replies, ruling = story["replies"], story["ruling"]
    for words, instead in story.get("if_told", {}).items():
        if words in prompt.lower():
            replies |= instead["replies"]
            ruling |= instead["ruling"]
    if turn.startswith("chat"):
        return NO_CHAT
    return str(replies.get(turn) or json.dumps(ruling))


if __name__ == "__main__":
    prompt = sys.stdin.buffer.read().decode()
    for line in reply(sys.argv[1], os.environ["DEBATE_TURN"], prompt).split("\n"):
        time.sleep(0.15)
        print(line, flush=True)
