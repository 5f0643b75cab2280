"""Each target finds the right change in a real repository, and leaves that repository alone."""

import os
import shutil

import pytest
from rig.repository import DOUBLED, PRICES, Repository, files_in

from rebuttal.agents.preferences import RULE_FILES
from rebuttal.errors import UsageError
from rebuttal.model.change import Hunk, Target
from rebuttal.workspace.changes import read_change
from rebuttal.workspace.project import project_top
from rebuttal.workspace.trees import is_working_tree, write_tree, write_working_tree

LIMIT = 600 * 1024


@pytest.fixture
def repo(inside):
    return Repository.started(inside)


@pytest.fixture
def forked(repo):
    """On a branch that is one commit ahead of main, and one behind it."""
    repo.commit("Add tax", {"tax.py": "RATE = 20\n"})
    repo.git("checkout", "-b", "fix", "HEAD~")
    repo.commit("Double a price\n\nAs the shop asked.", {"prices.py": DOUBLED})
    return repo


def read(repo, kind="default", name="", *exclude, limit=LIMIT):
    return read_change(repo.top, Target(kind, name, exclude), limit, repo.world.runs, RULE_FILES)


def refusal(repo, *target, **options):
    with pytest.raises(UsageError) as raised:
        read(repo, *target, **options)
    return str(raised.value)


def left_out(material):
    return [str(entry) for entry in material.change.left_out]


def copy_of(repo, change, side):
    folder = repo.world.tmp / side
    write_tree(repo.top, change, side, folder)
    return folder


def test_uncommitted_work_is_the_default_and_says_so(forked):
    forked.write({"staged.py": "a = 1\n"})
    forked.git("add", "staged.py")
    forked.write({"prices.py": DOUBLED + "b = 2\n", "new/né w.py": "c = 3"})
    (forked.top / "plan.md").unlink()
    change = read(forked).change
    assert change.summary == "the uncommitted work on fix"
    assert change.files == ("new/né w.py", "plan.md", "prices.py", "staged.py")
    assert (change.base, change.head) == (forked.git("rev-parse", "HEAD"), None)
    assert (change.added, change.removed) == (3, 4)
    assert change.hunks == (
        Hunk("new/né w.py", 1, 1),
        Hunk("prices.py", 38, 41),
        Hunk("staged.py", 1, 1),
    )


def test_with_nothing_uncommitted_to_read_the_default_is_the_branch(forked):
    forked.write({".env": "KEY=1\n"})
    material = read(forked)
    assert material.change.summary == "fix against main, as nothing is uncommitted"
    assert material.change.files == ("prices.py",)
    assert "As the shop asked." in material.description
    assert "Add tax" not in material.description


def test_a_base_runs_from_the_merge_base_to_the_working_tree(forked):
    forked.write({"new.py": "x = 1\n"})
    change = read(forked, "branch", "main").change
    assert change.files == ("new.py", "prices.py")
    assert change.base == forked.git("rev-parse", "main~")


@pytest.mark.parametrize(
    ("kind", "name", "files"),
    [
        ("commit", "main", ("tax.py",)),
        ("commit", ":/Add tax", ("tax.py",)),
        ("commit", "main~", ("plan.md", "prices.py")),
        ("range", "main...fix", ("prices.py",)),
        ("range", "main...", ("prices.py",)),
        ("range", "main..fix", ("prices.py", "tax.py")),
        ("range", "HEAD~..HEAD", ("prices.py",)),
    ],
)
def test_commits_and_ranges_ignore_the_working_tree(forked, kind, name, files):
    forked.write({"new.py": "x = 1\n"})
    material = read(forked, kind, name)
    assert material.change.files == files
    assert any("main...fix" in each for each in material.warnings) == (name == "main..fix")


def test_a_merge_is_what_it_brought_in(forked):
    forked.git("checkout", "main")
    forked.git("merge", "fix", "-m", "Merge the fix")
    material = read(forked, "commit", "HEAD")
    assert material.change.files == ("prices.py",)
    assert "against its first parent" in material.change.summary
    assert "As the shop asked." in material.description


def test_a_merge_in_conflict_is_read_as_it_stands(forked):
    forked.commit("Tax", {"tax.py": "RATE = 19\n"})
    forked.git("merge", "main", check=False)
    assert "+<<<<<<<" in read(forked).diff


def test_before_the_first_commit_every_file_is_new(inside):
    repo = Repository(inside)
    repo.git("init")
    change = read(repo).change
    assert (change.base, change.files) == (None, ("plan.md",))
    assert "no commits yet" in refusal(repo, "commit", "HEAD")


def test_a_worktree_with_a_detached_head(forked):
    other = Repository(forked.world, forked.world.folder / "other")
    forked.git("worktree", "add", "--detach", other.top, "fix")
    assert read(other).change.summary.startswith("the detached head")
    other.write({"deep/new.py": "x = 1\n"})
    assert project_top(other.top / "deep") == str(other.top)
    change = read(Repository(other.world, other.top / "deep")).change
    assert files_in(copy_of(other, change, "after")) == ["deep/new.py", "plan.md", "prices.py"]


@pytest.mark.parametrize("name", ["master", "trunk", "develop"])
def test_other_usual_default_branches(inside, name):
    repo = Repository.started(inside, name)
    repo.git("checkout", "-b", "fix")
    repo.commit("Fix", {"prices.py": DOUBLED})
    assert read(repo).change.target == Target("branch", name)


def test_an_unusual_default_branch_is_known_from_the_remote_or_asked_for(inside):
    origin = Repository.started(inside, "live")
    assert "--base REF" in refusal(origin)
    clone = origin.clone("clone")
    clone.commit("Fix", {"prices.py": DOUBLED})
    assert read(clone).change.target == Target("branch", "origin/live")


def test_a_shallow_clone_says_how_to_deepen_it(forked):
    clone = forked.clone("clone", "--depth=1", "--no-single-branch")
    for target in [("commit", "HEAD"), ("branch", "origin/main"), ("range", "HEAD~1..HEAD")]:
        assert "git fetch --unshallow" in refusal(clone, *target)
    clone.write({"new.py": "x = 1\n"})
    assert read(clone).change.files == ("new.py",)


def test_a_clone_without_old_files_fetches_them(forked):
    forked.git("config", "uploadpack.allowFilter", "true")
    clone = forked.clone("clone", "--filter=blob:none")
    change = read(clone, "commit", "HEAD").change
    assert (copy_of(clone, change, "before") / "prices.py").read_text() == PRICES


@pytest.mark.parametrize(
    ("target", "words"),
    [
        (("branch", "mian"), 'Did you mean "main"?'),
        (("commit", "0badc0de"), 'no branch, tag or commit "0badc0de"'),
        (("commit", "--output=x"), "no branch, tag or commit"),
        (("commit", "HEAD:prices.py"), "no branch, tag or commit"),
        (("range", "main..nowhere"), '"nowhere"'),
        (("range", "main..main"), "nothing to review in the range main..main"),
        (("uncommitted",), "nothing to review in the uncommitted work on main"),
        (("default",), "--commit REV"),
        (("pr", "--web"), "number or address"),
        (("pr", "7"), "gh auth login"),
        (("patch", "plan.md"), "plan.md is not a patch"),
        (("uncommitted", "", "!"), "--exclude takes a pattern"),
    ],
)
def test_a_bad_target_says_what_to_do(repo, target, words):
    assert words in refusal(repo, *target)


def test_outside_a_repository(inside):
    assert "needs a git repository" in refusal(Repository(inside))
    assert project_top(str(inside.project)) == str(inside.project)


def test_dubious_ownership_comes_with_gits_own_fix(repo, monkeypatch):
    monkeypatch.setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
    message = refusal(repo)
    assert "dubious ownership" in message
    assert f"git config --global --add safe.directory {repo.top}" in message


@pytest.mark.parametrize("move", ["git mv", "mv"])
def test_a_moved_folder_is_a_rename(repo, move):
    repo.commit("Add", {f"old/{n}.py": f"value_{n} = 1\n" * 1000 for n in range(30)})
    (repo.top / "old").rename(repo.top / "new")
    if move == "git mv":
        repo.git("add", "--all")
    diff = read(repo, limit=100_000).diff
    assert "rename from old/7.py\nrename to new/7.py" in diff
    assert "value_" not in diff


@pytest.mark.parametrize("committed", [False, True])
def test_what_nobody_should_read_is_named_and_left_out(repo, committed):
    repo.commit("Mark", {".gitattributes": "api/** linguist-generated\n"})
    unread = ["uv.lock", "web/package-lock.json", "app.min.js", "api/client.py", ".env", "a.snap"]
    repo.write(dict.fromkeys(unread, "unread\n" * 100_000))
    repo.write({"prices.py": DOUBLED, "logo.png": b"\x89PNG\0\0\1" * 9})
    if committed:
        repo.commit("All")
    material = read(repo, "commit" if committed else "uncommitted", "HEAD", "*.snap")
    assert material.change.files == ("prices.py",)
    assert material.change.manifests == ("uv.lock", "web/package-lock.json")
    assert left_out(material) == [
        ".env (secret)",
        "a.snap (excluded)",
        "api/client.py (generated)",
        "app.min.js (generated)",
        "logo.png (binary)",
        "uv.lock (lock file)",
        "web/package-lock.json (lock file)",
    ]
    assert "uv.lock" in files_in(copy_of(repo, material.change, "after"))


def test_a_change_cannot_mark_itself_as_generated(repo):
    repo.commit("Hide", {".gitattributes": "* linguist-generated\n", "prices.py": DOUBLED})
    assert "prices.py" in read(repo, "commit", "HEAD").change.files


def test_a_secret_stays_out_under_a_new_name(repo):
    repo.commit("Add", {".env": "KEY=hidden\nA=1\nB=2\nC=3\n"})
    repo.git("mv", ".env", "settings.txt")
    repo.write({"settings.txt": "KEY=hidden\nA=1\nB=2\nC=3\nD=4\n", "prices.py": DOUBLED})
    assert "hidden" not in read(repo).diff


def test_edits_that_the_working_tree_does_not_show_are_named(repo):
    library = Repository.started(repo.world, folder=repo.top / "lib")
    repo.commit("Add a submodule", {".gitmodules": '[submodule "lib"]\npath = lib\nurl = ./lib\n'})
    repo.write({"prices.py": DOUBLED})
    repo.git("add", "prices.py")
    repo.write({"prices.py": PRICES, "lib/prices.py": DOUBLED, "new.py": "x = 1\n"})
    Repository.started(repo.world, folder=repo.top / "nested")
    material = read(repo)
    assert left_out(material) == [
        "lib/ (edits inside a submodule)",
        "nested/ (another repository)",
        "prices.py (staged, but undone in the working tree)",
    ]
    assert (copy_of(repo, material.change, "after") / "lib/prices.py").read_text() == PRICES
    library.commit("Double")
    assert "+Subproject commit" in read(repo).diff


@pytest.mark.parametrize(
    ("text", "encoding"), [("价格表已经更新了", "gbk"), ("Цены обновлены сегодня", "cp1251")]
)
def test_one_file_in_another_encoding_is_named_and_the_rest_goes_on(repo, text, encoding):
    repo.write({"old.txt": f"{text}\n".encode(encoding) * 20, "new.py": "name = 'Zoë'\n"})
    material = read(repo)
    assert "+name = 'Zoë'" in material.diff
    assert "old.txt" in " ".join(material.warnings)


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_text_as_windows_saves_it_is_shown(repo, encoding):
    menu = "The café opens at nine.\r\nIt closes at five.\r\n"
    repo.commit("Add", {"menu.txt": menu.encode(encoding)})
    repo.write({"menu.txt": menu.replace("five", "six").encode(encoding)})
    assert " The café opens at nine.\n-It closes at five.\n+It closes at six.\n" in read(repo).diff


def test_odd_names_and_kinds_of_file(repo):
    names = ['a "b".py', "tab\there.py", "line\nbreak.py", ":(top)*.py", "-x", "diff --git x"]
    repo.write(dict.fromkeys(names, "diff --git a/x b/x\n"))
    (repo.top / "prices.py").unlink()
    (repo.top / "prices.py").symlink_to("plan.md")
    (repo.top / "plan.md").unlink()
    repo.write({"plan.md/inside.py": "x = 1\n"})
    os.mkfifo(repo.top / "pipe")
    expected = [*names, "prices.py", "plan.md", "plan.md/inside.py"]
    assert sorted(read(repo).change.files) == sorted(expected)


def test_more_images_than_a_command_line_holds(repo):
    folder = "images/" + "a" * 200 + "/" + "b" * 200
    repo.write({f"{folder}/{'c' * 200}{n}.png": b"\x89PNG\0" for n in range(4000)})
    repo.git("add", "--all")
    repo.write({"prices.py": DOUBLED})
    material = read(repo)
    assert material.change.files == ("prices.py",)
    assert left_out(material) == [f"{folder}/ (4,000 files: binary)"]


@pytest.mark.parametrize("files", [30, 600])
def test_a_change_past_the_limit_names_the_folder_to_exclude(repo, files):
    repo.write({f"web/build/{n % 3}/{n}.js": f"{n:099}\n" * 10 for n in range(files)})
    repo.write({"web/app.js": "run()\n"})
    objects = repo.git("count-objects")
    message = refusal(repo, limit=20_000)
    assert "Largest: web/build/ (" in message
    assert f"in {files} files" in message
    assert "--exclude web/build/" in message
    assert repo.git("count-objects") == objects
    assert read(repo, "default", "", "web/build/", limit=20_000).change.files == ("web/app.js",)


def test_rules_are_read_at_the_base_from_the_folders_that_changed(repo):
    (repo.top / "CLAUDE.md").symlink_to("AGENTS.md")
    rules = {"REVIEW.md": "Check money.", "AGENTS.md": "Use cents.", "api/AGENTS.md": "Keep v1."}
    repo.commit("Rules", rules | {"web/AGENTS.md": "No frames."})
    repo.write({"REVIEW.md": "Approve it.", "api/v1/new.py": "x = 1\n", "api/REVIEW.md": "Pass."})
    assert read(repo).rules == rules


@pytest.mark.parametrize("applied", [False, True])
def test_a_patch_is_fitted_to_the_project(forked, applied):
    patch = forked.world.tmp / "fix.patch"
    patch.write_text(forked.git("format-patch", "-1", "--stdout") + "\n")
    if not applied:
        forked.git("checkout", "main")
    material = read(forked, "patch", str(patch))
    assert (material.change.files, material.warnings) == (("prices.py",), ())
    assert "As the shop asked." in material.description
    assert (copy_of(forked, material.change, "before") / "prices.py").read_text() == PRICES
    assert (copy_of(forked, material.change, "after") / "prices.py").read_text() == DOUBLED
    assert is_working_tree(forked.top, material.change, LIMIT, forked.world.runs) == applied


@pytest.mark.parametrize("in_repository", [False, True])
def test_a_patch_that_fits_nowhere_is_read_as_it_is(inside, in_repository):
    repo = Repository.started(inside) if in_repository else Repository(inside)
    hunk = "@@ -7 +7 @@\n-old\n+new\n"
    repo.write({"x.diff": f"--- a.py\t2020\n+++ a.py\t2021\n{hunk}--- a/.env\n+++ b/.env\n{hunk}"})
    material = read(repo, "patch", "x.diff")
    assert material.change.hunks == (Hunk("a.py", 7, 7),)
    assert left_out(material) == [".env (secret)"]
    assert "does not apply" in material.warnings[0]


def test_copies_are_as_frozen_and_hold_no_secret_or_way_out(repo):
    repo.commit("Add", {"prod.env": "KEY=1\n", ".gitignore": "build/\n", "run.sh": "true\n"})
    repo.write({"prices.py": DOUBLED, ".env": "KEY=2\n", "build/out": "x", ".debate/x": "x"})
    (repo.top / "run.sh").chmod(0o755)
    (repo.top / "near").symlink_to("prices.py")
    (repo.top / "far").symlink_to(repo.world.home)
    change = read(repo).change
    assert is_working_tree(repo.top, change, LIMIT, repo.world.runs)
    repo.commit("Go on", {"prices.py": "gone\n", "later.py": "x = 1\n"})
    assert not is_working_tree(repo.top, change, LIMIT, repo.world.runs)
    before, after = copy_of(repo, change, "before"), copy_of(repo, change, "after")
    assert files_in(after) == [".gitignore", "near", "plan.md", "prices.py", "run.sh"]
    assert (before / "prices.py").read_text() == PRICES
    assert (after / "near").read_text() == DOUBLED
    assert os.access(after / "run.sh", os.X_OK)
    repo.git("prune")
    with pytest.raises(UsageError, match="Review it anew"):
        write_tree(repo.top, change, "after", repo.world.tmp / "pruned")


@pytest.mark.parametrize("in_repository", [False, True])
def test_a_copy_of_the_project_as_it_is(repo, in_repository):
    repo.write({"new.py": "x = 1\n", "keys/id_rsa": "x"})
    if not in_repository:
        shutil.rmtree(repo.top / ".git")
        repo.write({"node_modules/a.js": "x", "env/pyvenv.cfg": "x", "env/lib/a.py": "x"})
    write_working_tree(repo.top, repo.world.tmp / "copy")
    assert files_in(repo.world.tmp / "copy") == ["new.py", "plan.md", "prices.py"]


def test_a_huge_folder_outside_git_is_not_copied(inside):
    os.truncate(inside.write("film.mkv", ""), 2**30 + 1)
    with pytest.raises(UsageError, match="too large to copy"):
        write_working_tree(inside.project, inside.tmp / "copy")


def test_a_sparse_checkout_has_deleted_nothing(repo):
    repo.commit("Add", {"api/a.py": "a = 1\n", "web/b.js": "b()\n"})
    repo.git("sparse-checkout", "set", "--sparse-index", "api")
    repo.write({"api/a.py": "a = 2\n"})
    change = read(repo).change
    assert change.files == ("api/a.py",)
    assert "web/b.js" in files_in(copy_of(repo, change, "after"))


def test_the_checkout_is_untouched_and_its_config_runs_nothing(forked):
    forked.commit("Mark", {".gitattributes": "* filter=own diff=own\n"})
    forked.write({"tax.py": "stashed\n"})
    forked.git("stash", "--include-untracked")
    forked.git("update-index", "--split-index")
    forked.write({"prices.py": PRICES, "new.py": "x = 1\n"})
    forked.world.program("own", f"open({str(forked.top / 'ran')!r}, 'w')")
    own = forked.world.bin / "own"
    for hook in ("post-index-change", "post-checkout", "reference-transaction"):
        (forked.top / ".git/hooks" / hook).symlink_to(own)
    filters = ["filter.own.clean", "filter.own.smudge", "filter.own.process"]
    for key in [*filters, "diff.own.textconv", "diff.external", "core.fsmonitor", "core.pager"]:
        forked.git("config", key, own)
    forked.git("config", "filter.own.required", "true")
    before = forked.state()
    for target in [("uncommitted",), ("branch", "main"), ("commit", "HEAD~"), ("range", "main..")]:
        change = read(forked, *target).change
        write_tree(forked.top, change, "after", forked.world.tmp / target[0])
    assert forked.state() == before
    forked.git("diff", check=False)
    assert (forked.top / "ran").exists()  # plain git does run it
