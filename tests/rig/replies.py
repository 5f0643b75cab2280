"""What scripted debaters and judges say."""

import json


def schema_in(prompt):
    """The schema that a prompt ends with, or None."""
    _, fence, rest = prompt.rpartition("that fits this schema, and nothing else.\n\n```json\n")
    return json.loads(rest.partition("\n```")[0]) if fence else None


def fill(schema, prefers="steady", name="", **fields):
    """An object that fits. A judge that prefers "first" changes its pick with the order."""
    if "properties" in schema:
        return {
            key: fill(value, prefers, key) for key, value in schema["properties"].items()
        } | fields
    if "enum" in schema:
        return min(schema["enum"]) if prefers == "steady" else schema["enum"][0]
    if schema["type"] == "array":
        return [fill(schema["items"], prefers, name)]
    if name == "agreed":
        return False
    name = "reasoning" if name == "explanation" else name  # as our own JSON calls it
    return {"number": 0.8, "boolean": True}.get(schema["type"], f"The {name} of the judge.")


def usual(turn):
    """A debate in which one objection is raised, defended and maintained."""
    stage, _, role = turn.partition("/")
    opens = stage in ("r1", "critique0") and role != "proposer"
    marker = f"[OBJECTION high: A fault that {role} found]\nIt fails under load." if opens else ""
    if role in ("proposer", "strategist") and stage != "r1":
        marker = "[DEFEND O1] It holds.\n[DEFEND O2] So does this."
    return f"This is the position taken in {turn}.\n\n{marker}".strip()
