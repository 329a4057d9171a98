"""A tiny model and a local server that publishes it."""

import hashlib
import io
import shutil
import threading
import zipfile
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from samesense.resources.catalogue import Model
from samesense.resources.downloads.recipes import Recipe
from samesense.resources.downloads.sources import ZipArchives


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        site = self.server
        site.authorizations.update(self.headers.get_all("Authorization", ()))
        content = site.pages.get(self.path)
        status = 404 if content is None else 200
        if content and site.serves_parts and (wanted := self.headers["Range"]):
            first, last = map(int, wanted.removeprefix("bytes=").split("-"))
            content, status = content[first : last + 1], 206
        self.send_response(site.busy_once.pop((self.command, self.path), status))
        self.send_header("Content-Length", str(len(content or b"")))
        # The hub's client wants these two.
        self.send_header("ETag", f'"{hashlib.sha256(content or b"").hexdigest()}"')
        self.send_header("X-Repo-Commit", "0" * 40)
        self.end_headers()
        return content or b""

    def do_GET(self):
        site = self.server
        site.requests.append(self.path)
        content = self.do_HEAD()
        site.bytes_sent += len(content)
        half = len(content) // 2
        self.wfile.write(content[:half])
        if self.path in site.cut:
            return
        if self.path in site.stalled:
            site.stalling.set()
            site.resume.wait(60)
        self.wfile.write(content[half:])

    def log_message(self, *_):
        pass


class Site(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.requests, self.authorizations = {}, [], set()
        self.cut, self.stalled = set(), set()  # paths that break off, or pause, half-way
        self.serves_parts, self.bytes_sent = True, 0
        self.busy_once = {}  # for a method and a path, the status of the next answer
        self.stalling, self.resume = threading.Event(), threading.Event()

    def handle_error(self, *_):
        """Clients that hang up are what these tests are about."""

    def zip_source(self, path, files, **options):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as members:
            for name, content in files.items():
                members.writestr(f"inner/{name}", content)
        self.pages[path] = archive.getvalue()
        return ZipArchives((self.url + path,), "inner/", **options)


@pytest.fixture
def site():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        yield site
        site.resume.set()
        site.shutdown()


@pytest.fixture
def files():
    return {"config.json": b"{}", "vocab/words": b"bike bicycle " * 100}


@pytest.fixture
def recipe(files):
    copy = partial(shutil.copytree, dirs_exist_ok=True)

    def make(*sources, name="tiny", layout=1, build=copy):
        checksums = {file: hashlib.sha256(content).hexdigest() for file, content in files.items()}
        return Recipe(Model(name, "1.0", layout), checksums, sources, build)

    return make


@pytest.fixture
def root(tmp_path):
    return tmp_path / "models"


@pytest.fixture
def installed(root):
    """Reads what the engine would be given."""

    def read(recipe):
        folder = recipe.model.installed_folder(root)
        paths = (path for path in folder.rglob("*") if path.is_file())
        found = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
        del found["receipt.json"]
        return found

    return read
