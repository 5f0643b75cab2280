"""Reads a SARIF log as GitHub would, after checking it against the published schema."""

import json

import jsonschema

from rig.world import ROOT

SCHEMA = json.loads((ROOT / "tests/data/sarif/schema.json").read_text())


def results_in(text):
    log = json.loads(text)
    jsonschema.Draft4Validator(SCHEMA).validate(log)
    assert '""' not in text.replace('\\"', "x"), "GitHub refuses an empty string"
    (run,) = log["runs"]
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    for result in run["results"]:
        rule = rules[result["ruleId"]]
        assert all(rule[key]["text"] for key in ("shortDescription", "fullDescription", "help"))
        assert result["partialFingerprints"]["primaryLocationLineHash"]
        assert result["locations"][0]["physicalLocation"]["region"]["startLine"]
    return run["results"]
