"""A real git repository to review, inside a world."""

import subprocess
from pathlib import Path

WHO = ("-c", "user.name=test", "-c", "user.email=test@example.invalid")
PRICES = "".join(f"def price_{number}():\n    return {number}\n\n\n" for number in range(1, 11))


class Repository:
    def __init__(self, world, folder=None):
        self.world = world
        self.top = Path(folder or world.project)

    @classmethod
    def started(cls, world, branch="main", folder=None):
        """With one commit, which holds prices.py."""
        repository = cls(world, folder)
        repository.top.mkdir(exist_ok=True)
        repository.git("init", "--initial-branch", branch)
        repository.commit("Start", {"prices.py": PRICES})
        return repository

    def git(self, *arguments, check=True):
        done = subprocess.run(
            ["git", *WHO, *map(str, arguments)],
            cwd=self.top,
            env=self.world.env,
            capture_output=True,
            text=True,
            errors="replace",
        )
        assert done.returncode == 0 or not check, done.stderr
        return done.stdout.strip()

    def write(self, files):
        for name, content in files.items():
            path = self.top / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, message, files=None):
        self.write(files or {})
        self.git("add", "--all")
        self.git("commit", "--allow-empty", "--message", message)
        return self.git("rev-parse", "HEAD")

    def clone(self, name, *options):
        folder = self.world.folder / name
        self.git("clone", *options, self.top.as_uri(), folder)
        return Repository(self.world, folder)

    def state(self):
        """Every file of the checkout and of .git, but for the store of objects."""
        objects = self.top / ".git/objects"
        files = [path for path in self.top.rglob("*") if path.is_file()]
        return {path: path.read_bytes() for path in files if objects not in path.parents}


def files_in(folder):
    paths = [path for path in folder.rglob("*") if path.is_symlink() or path.is_file()]
    return sorted(str(path.relative_to(folder)) for path in paths)


DOUBLED = PRICES.replace("return 5", "return 5 * 2")
# Rules for the fake tools: one fault on the changed line, and one far from it. Both are conceded.
TWO_FINDINGS = (
    {
        "turn": "find/reviewer1",
        "say": '[OBJECTION blocker: The price doubles]\nprices.py:18 "return 5 * 2" surprises @ops.'
        '\n\n[OBJECTION low: Ten is no longer the most]\nprices.py:38 "return 10" ties with it.',
    },
    {"turn": "find/*", "say": "I found no fault."},
    {"turn": "check/*", "say": "[CONCEDE O1] It does.\n[CONCEDE O2] So it is."},
)
