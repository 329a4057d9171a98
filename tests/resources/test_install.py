import errno
import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from samesense.errors import UnavailableError
from samesense.resources import catalogue
from samesense.resources.downloads.install import install
from samesense.resources.downloads.recipes import MANIFEST, RECIPES
from samesense.resources.downloads.sources import ZipArchives


def leftovers(root):
    return [path.name for path in root.iterdir() if path.suffix != ".lock"]


def test_a_model_downloads_once(site, recipe, files, root, installed):
    tiny = recipe(site.zip_source("/a.zip", files))
    assert install(tiny, root)
    assert not install(tiny, root)
    assert installed(tiny) == files
    assert site.requests == ["/a.zip"]
    assert leftovers(root) == ["tiny-1.0"]


def test_files_outside_the_manifest_are_not_installed(site, recipe, files, root, installed):
    tiny = recipe(site.zip_source("/a.zip", files | {"extra": b"x", "../../../outside": b"x"}))
    install(tiny, root)
    assert installed(tiny) == files
    assert not list(root.parent.rglob("outside"))


@pytest.mark.parametrize("fault", ["absent", "cut", "silent", "no zip", "changed", "incomplete"])
def test_a_faulty_source_gives_way_to_the_next(fault, site, recipe, files, root, installed):
    content = {"changed": files | {"config.json": b"[]"}, "incomplete": {"config.json": b"{}"}}
    first = site.zip_source("/a.zip", content.get(fault, files), timeout=0.3)
    match fault:
        case "absent":
            del site.pages["/a.zip"]
        case "cut":
            site.cut.add("/a.zip")
        case "silent":
            site.stalled.add("/a.zip")
        case "no zip":
            site.pages["/a.zip"] = b"<html>Sign in to the guest network</html>"
    tiny = recipe(first, site.zip_source("/b.zip", files))
    install(tiny, root)
    assert installed(tiny) == files
    assert site.requests[-1] == "/b.zip"


def test_a_failure_names_each_source_and_installs_nothing(site, recipe, files, root):
    absent = ZipArchives((f"{site.url}/a.zip",))
    changed = site.zip_source("/b.zip", files | {"config.json": b"[]"})
    with pytest.raises(UnavailableError, match=r"404.*config\.json .* wrong checksum") as raised:
        install(recipe(absent, changed), root)
    assert raised.value.code == "model_download_failed"
    assert leftovers(root) == []


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "vocab/words").unlink(),
        lambda folder: (folder / "vocab/words").write_bytes(b"bike"),
        lambda folder: (folder / "receipt.json").unlink(),
        lambda folder: (folder / "receipt.json").write_text('{"layout'),
    ],
)
def test_damage_is_noticed_on_loading_and_repaired(damage, site, recipe, files, root, installed):
    tiny = recipe(site.zip_source("/a.zip", files))
    install(tiny, root)
    damage(tiny.model.folder(root))
    with pytest.raises(UnavailableError, match=r"needs repair.*`samesense download`"):
        installed(tiny)
    assert install(tiny, root)
    assert installed(tiny) == files


def test_damage_that_keeps_the_size_is_repaired(site, recipe, files, root, installed):
    tiny = recipe(site.zip_source("/a.zip", files))
    install(tiny, root)
    (tiny.model.folder(root) / "config.json").write_bytes(b"[]")
    assert install(tiny, root)
    assert installed(tiny) == files


def test_a_new_layout_is_rebuilt_and_a_failed_rebuild_keeps_the_old(
    site, recipe, files, root, installed
):
    source = site.zip_source("/a.zip", files)
    install(recipe(source), root)
    with pytest.raises(UnavailableError, match="Could not download"):
        install(recipe(ZipArchives((f"{site.url}/gone.zip",)), layout=2), root)
    assert installed(recipe(source)) == files
    assert install(recipe(source, layout=2), root)


def test_concurrent_downloads_fetch_once(site, recipe, files, root, installed):
    tiny = recipe(site.zip_source("/a.zip", files))
    site.stalled.add("/a.zip")
    with ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(install, tiny, root) for _ in range(4)]
        assert site.stalling.wait(30)
        assert not tiny.model.folder(root).exists()
        site.resume.set()
    assert sorted(run.result() for run in runs) == [False, False, False, True]
    assert site.requests == ["/a.zip"]
    assert installed(tiny) == files


def test_a_killed_download_blocks_and_breaks_nothing(site, recipe, files, root, installed):
    tiny = recipe(site.zip_source("/a.zip", files))
    site.stalled.add("/a.zip")
    program = f"""
from pathlib import Path
from samesense.resources.catalogue import Model
from samesense.resources.downloads.install import install
from samesense.resources.downloads.recipes import Recipe, ZipArchives
install(Recipe({tiny.model!r}, {tiny.checksums!r}, {tiny.sources!r}, None), Path({str(root)!r}))
"""
    with subprocess.Popen([sys.executable, "-c", program]) as process:
        reached = site.stalling.wait(60)
        process.kill()
    assert reached
    with pytest.raises(UnavailableError, match="not installed"):
        installed(tiny)
    site.stalled.clear()
    install(tiny, root)
    assert installed(tiny) == files
    assert leftovers(root) == ["tiny-1.0"]


@pytest.mark.parametrize(
    ("stop", "raised"),
    [
        (KeyboardInterrupt(), KeyboardInterrupt),
        (OSError(errno.ENOSPC, "No space left on device"), UnavailableError),
    ],
)
def test_a_conversion_that_stops_leaves_nothing(stop, raised, site, recipe, files, root):
    def build(source, target):
        (target / "half").write_text("done")
        raise stop

    with pytest.raises(raised):
        install(recipe(site.zip_source("/a.zip", files), build=build), root)
    assert leftovers(root) == []


def test_a_file_in_place_of_the_folder_names_the_setting(site, recipe, files, root):
    root.write_text("mine")
    with pytest.raises(UnavailableError, match="SAMESENSE_MODELS"):
        install(recipe(site.zip_source("/a.zip", files)), root)
    assert root.read_text() == "mine"


@pytest.mark.parametrize("umask", [0o077, 0o000])
def test_other_accounts_can_read_but_not_write(umask, site, recipe, files, root):
    tiny = recipe(site.zip_source("/a.zip", files))
    before = os.umask(umask)
    try:
        install(tiny, root)
    finally:
        os.umask(before)
    folder = tiny.model.folder(root)
    for path in (root, folder, *folder.rglob("*")):
        assert path.stat().st_mode & 0o777 == (0o755 if path.is_dir() else 0o644), path


def test_every_model_has_a_recipe_and_every_checksum_a_model():
    models = {each for each in vars(catalogue).values() if isinstance(each, catalogue.Model)}
    assert {recipe.model for recipe in RECIPES} == models
    counts = [len(recipe.checksums) for recipe in RECIPES]
    assert all(counts)
    assert sum(counts) == len(MANIFEST.read_text().splitlines())
