"""The real claude and codex review a commit from end to end, in a copy of its files."""

import json

from rig.real import verdict_or
from rig.repository import DOUBLED, Repository
from rig.sarif import results_in
from rig.standin import Call, Say

FINDS = {
    "anthropic": '[OBJECTION blocker: The price doubles]\nprices.py:18 "return 5 * 2" is ten.',
    "responses": '[OBJECTION low: The rate is stale]\ntax.py:1 "RATE = 20" did not follow.',
}
CHECKS = {"anthropic": "[DEFEND O2] The rate is a share.", "responses": "[CONCEDE O1] It does."}
READS = {
    "anthropic": Call("Read", {"file_path": "tax.py"}),
    "responses": Call(
        "exec", f"text(await tools.exec_command({json.dumps({'cmd': 'cat tax.py'})}))"
    ),
}
DISMISSAL = {"id": "O2", "explanation": "It is a share.", "ruling": "dismissed", "severity": "low"}


def test_two_real_tools_find_check_and_rule(real, models):
    repo = Repository.started(real)
    repo.commit("Add tax", {"tax.py": "RATE = 20\n"})
    reviewed = repo.commit("Double a price", {"prices.py": DOUBLED})
    repo.commit("Raise the tax", {"tax.py": "RATE = 25\n"})
    before, read_by = repo.state(), {}

    def respond(request):
        ruling = verdict_or("", request, rulings=[DISMISSAL])
        if ruling != Say(""):
            return ruling
        if "The price doubles" in request.text:
            return Say(CHECKS[request.api])
        if request.api not in read_by:
            read_by[request.api] = ""
            return READS[request.api]
        read_by[request.api] = request.text
        return Say(FINDS[request.api])

    models.respond = respond
    seats = ["--tools", "claude,codex", "--judge", "claude"]
    result = real.json("review", "--commit", reviewed, *seats, "--fail-on", "blocked", exit=3)

    assert ["RATE = 20" in text for text in read_by.values()] == [True, True]
    found = [(each["path"], each["line"], each["status"]) for each in result["findings"]]
    assert found == [("prices.py", 18, "confirmed"), ("tax.py", 1, "dismissed")]
    assert result["usage"]["calls"] == 6
    assert len(results_in(real.debate("export", "--as", "sarif").out)) == 1
    assert repo.state() == before
    assert not list(real.tmp.glob("debate-*"))
