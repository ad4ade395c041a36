"""The wheel, and a git URL, installed away from the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import jedi
import pytest

from tests.samples import FRUIT, write_pages

ROOT = Path(__file__).parents[1]
FOLDERS = ("suchlike", "crawler", "data", "expansion", "extraction")
PIP = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]


@pytest.fixture(scope="module", params=[False, True], ids=["links", "no links"])
def repository(tmp_path_factory, request):
    copy = tmp_path_factory.mktemp("repository")
    for folder in FOLDERS:
        shutil.copytree(ROOT / folder, copy / folder, True, shutil.ignore_patterns("__pycache__"))
    for link in filter(Path.is_symlink, list((copy / "suchlike").iterdir()) if request.param else ()):
        # As git checks a link out where the system has none.
        target = link.readlink().as_posix()
        link.unlink()
        link.write_text(target)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, copy)
    git = ["git", "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "All", "--no-gpg-sign"]):
        subprocess.run([*git, *command], check=True)
    return copy


@pytest.fixture(scope="module")
def wheel(repository, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    subprocess.run(
        [*PIP, "wheel", "--no-deps", "--no-build-isolation", "-w", folder, f"git+{repository.as_uri()}"],
        check=True,
    )
    return next(folder.iterdir())


def test_the_wheel_holds_every_file_under_the_one_name(repository, wheel):
    packed = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    files = (
        path.relative_to(repository) for folder in FOLDERS for path in (repository / folder).rglob("*.*")
    )
    assert packed == {f"suchlike/{path.as_posix().removeprefix('suchlike/')}" for path in files}


def test_it_runs_beside_the_users_own_modules(wheel, tmp_path):
    subprocess.run([*PIP, "install", "--no-deps", "--target", tmp_path / "site", wheel], check=True)
    work = write_pages(tmp_path / "work" / "pages", fruit=FRUIT).parent
    for module in ("crawler", "expansion", "extraction", "data"):
        (work / f"{module}.py").write_text("raise RuntimeError('not ours')")
    # Without `site`, the editable install of the checkout cannot step in.
    path = os.pathsep.join([str(tmp_path / "site"), str(Path(pytest.__file__).parents[1])])

    def run(*arguments):
        command = [sys.executable, "-S", "-m", "suchlike", *arguments]
        return subprocess.check_output(command, cwd=work, env=os.environ | {"PYTHONPATH": path}, text=True)

    assert "Portugal" in run("expand", "--demo", "Spain", "Italy", "Norway")
    run("add", "pages")
    assert "Cherry" in run("expand", "Apple", "Pear")


def test_an_editor_follows_imports_between_the_folders():
    project = jedi.Project(ROOT, sys_path=[])
    for folder in FOLDERS[1:]:
        script = jedi.Script(f"import suchlike.{folder}", path=ROOT / "crawler" / "new.py", project=project)
        (module,) = script.goto(follow_imports=True)
        assert module.module_path.resolve() == ROOT / folder / "__init__.py"
