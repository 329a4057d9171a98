"""Builds the image and uses it. That takes minutes, so only `make image-test` names this file."""

import base64
import io
import json
import os
import subprocess
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import httpx
import openpyxl
import pytest
from deploy.builders import BASE, IMAGE, ROOT, Buildah, Docker, has_docker_engine
from documents import line, pdf, word
from postgres import running_postgres
from server import PATIENCE, Server, free_port, wait_until

from samesense.resources.catalogue import MODELS

MOST_ADDED_BYTES = 850_000_000
USER = 10001
EXAMPLES = ROOT / "examples" / "files"
PAIR = {"a": "Refunds take 5 days.", "b": "A refund takes 15 days."}
# The files that fetch and convert models, and the packages that only a user's program or an
# extra other than `postgres` brings.
ONLY_FOR_DOWNLOADS = ("resources/downloads/", "resources/graphs.py", "resources/wordnet_build.py")
OPTIONAL = {"dask", "distributed", "langchain_core", "pandas", "polars", "pytest", "_typeshed"}


@pytest.fixture(scope="module")
def builder():
    """With the image built. IMAGE_TEST_CACHE names a folder where buildah keeps its layers."""
    with ExitStack() as stack:
        if has_docker_engine():
            builder = Docker()
        elif os.geteuid() == 0:
            scratch = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
            folder = Path(os.environ.get("IMAGE_TEST_CACHE", scratch)).resolve()
            builder = Buildah(folder)
        else:
            pytest.fail("no Docker engine answers, and buildah needs root: start one, or use sudo")
        stack.enter_context(closing(builder)).build()
        yield builder


def run(builder, *arguments, **variables):
    """Runs one command in a new container, to its end."""
    command = builder.command(arguments, variables, builder.new_volume())
    return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE)


def printed(builder, *arguments):
    result = run(builder, *arguments)
    assert result.returncode == 0, result.stderr
    return result.stdout


@contextmanager
def serving(builder, volume, **variables):
    """Runs the image's own command in a new container, on loopback, and stops it with SIGTERM."""
    port = free_port()
    variables |= {"SAMESENSE_HOST": "127.0.0.1", "SAMESENSE_PORT": port}
    command = builder.command(builder.config()["Cmd"], variables, volume)
    url = f"http://127.0.0.1:{port}"
    with (
        tempfile.NamedTemporaryFile() as log,
        httpx.Client(base_url=url, timeout=PATIENCE, trust_env=False) as client,
    ):
        process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        server = Server(port, process, Path(log.name), client)
        try:
            wait_until(server.is_ready)
            yield server
            builder.send_sigterm(server)
            assert process.wait(PATIENCE) == 0
            assert server.log()[-1]["message"] == "Stopped."
        finally:
            process.terminate()  # if it is still there
            process.wait(PATIENCE)
            print(server.log_file.read_text())  # shown if the test fails


@pytest.fixture(scope="module")
def container(builder):
    with serving(builder, builder.new_volume()) as server:
        yield server


def post(server, route, **request):
    response = server.client.post(route, **request)
    assert response.status_code == 200, response.text
    return response.json()


def example(name):
    return name, (EXAMPLES / name).read_bytes()


def put_item(server):
    item = {"id": "q1", "text": "How do I cancel my subscription?", "data": "In Settings."}
    response = server.client.put("/collections/faq/items", json={"items": [item]})
    assert response.status_code == 200, response.text


def matched_data(server):
    question = {"text": "how can i cancel my subscription"}
    return post(server, "/collections/faq/match", json=question)["match"]["data"]


def test_what_the_image_adds_to_its_base_is_within_the_bound(builder, capsys):
    base = builder.size(BASE)
    added = builder.size(IMAGE) - base
    with capsys.disabled():
        print(f"\nBuilt with {builder.name}: {added / 1e6:.0f} MB added to {base / 1e6:.0f} MB")
    models = int(printed(builder, "du", "-sb", "/opt/samesense/models").split()[0])
    assert models < added < MOST_ADDED_BYTES  # a size below the models' would be mismeasured


def test_it_runs_as_its_own_user_who_cannot_change_the_program_or_the_models(builder):
    assert int(printed(builder, "id", "-u")) == USER
    assert printed(builder, "find", "/opt/samesense", "/data", "-writable").split() == ["/data"]


def test_it_listens_on_the_port_that_it_exposes(builder):
    script = "from samesense.api.settings import ServerSettings as S; print(S().host, S().port)"
    host, port = printed(builder, "python", "-c", script).split()
    assert (host, [f"{port}/tcp"]) == ("0.0.0.0", list(builder.config()["ExposedPorts"]))


def test_every_import_works_except_those_for_downloads_and_extras(builder):
    script = Path(__file__).with_name("failed_imports.py").read_text()
    failures = json.loads(printed(builder, "python", "-c", script))
    assert ["resources/graphs.py", "onnx"] in failures  # so the script does find what is missing
    assert [
        (file, package)
        for file, package in failures
        if not file.startswith(ONLY_FOR_DOWNLOADS) and package not in OPTIONAL
    ] == []


def test_download_checks_the_images_models(builder):
    assert printed(builder, "samesense", "download").count("already installed") == len(MODELS)


def test_download_says_why_it_cannot_fetch_a_missing_model(builder):
    script = (
        "mkdir /data/models && cd /opt/samesense/models"
        " && ln -s $PWD/en_core* $PWD/wordnet* $PWD/nli* /data/models && samesense download"
    )
    result = run(builder, "sh", "-c", script, SAMESENSE_MODELS="/data/models")
    assert result.returncode != 0
    assert "build the image again" in " ".join(result.stderr.split())
    assert "Traceback" not in result.stderr


def test_the_health_check_tells_a_live_server_from_none(builder, container):
    _, *probe = builder.config()["Healthcheck"]["Test"]
    ports = (container.port, free_port())
    assert [run(builder, *probe, SAMESENSE_PORT=port).returncode for port in ports] == [0, 1]


def test_it_serves_its_pages_and_refuses_a_foreign_host(container):
    for page in ("/", "/docs", "/openapi.json", "/metrics"):
        assert container.client.get(page).status_code == 200, page
    assert container.client.get("/info", headers={"Host": "texts.example"}).status_code == 403


def test_similarity(container):
    answer = post(container, "/similarity", json=PAIR)
    assert (answer["verdict"], answer["differences"][0]["kind"]) == ("conflict", "number")


def test_align_with_every_method(container):
    methods = container.client.get("/info").json()["methods"]
    assert len(methods) >= 9
    choices = [{"method": method["name"]} for method in methods]
    choices.append({"method": "bipartite-words", "word_similarity": "wordnet"})
    near = {"a": "A man bought a red bicycle.", "b": "A man has bought a red bike."}
    far = near | {"b": "Snow fell on the hills."}
    for choice in choices:
        high, low = (post(container, "/align", json=pair | choice) for pair in (near, far))
        assert high["links"], choice
        assert high["score"] > low["score"], choice


def test_evaluate(container):
    pairs = [
        {"a": "She bought a bike.", "b": "She bought a bicycle.", "gold": 5},
        {"a": "She bought a bike.", "b": "She sold a bike.", "gold": 2},
        {"a": "She bought a bike.", "b": "Snow fell on the hills.", "gold": 0},
    ]
    answer = post(container, "/evaluate", json={"pairs": pairs})
    assert (answer["count"], answer["spearman"]) == (3, pytest.approx(1))


def test_check(container):
    body = {"answer": "A swim costs £9.", "sources": ["A swim costs £6."]}
    assert post(container, "/check", json=body)["passed"] is False


def test_duplicates(container):
    texts = ["How do I reset my password?", "how can i reset my password", "Do you ship abroad?"]
    assert len(post(container, "/duplicates", json={"texts": texts})["groups"]) == 1


def test_fit(container):
    [profile] = post(container, "/fit", files={"file": example("labelled.csv")})["files"]
    assert json.loads(base64.b64decode(profile["base64"]))


def test_a_workbook_comes_back_scored(container):
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(list(PAIR))
    book.active.append(list(PAIR.values()))
    book.save(file)
    answer = post(container, "/similarity/file", files={"file": ("pairs.xlsx", file.getvalue())})
    scored = openpyxl.load_workbook(io.BytesIO(base64.b64decode(answer["files"][0]["base64"])))
    assert "conflict" in [cell.value for cell in scored.active[2]]


@pytest.mark.parametrize(
    ("name", "write"),
    [
        ("a.docx", word),
        ("a.pdf", lambda text: pdf(line(text, 700))),
        ("a.html", lambda text: f"<p>{text}</p>".encode()),
        ("a.md", str.encode),
    ],
)
def test_diff(container, name, write):
    old, new = (write(f"Equipment must be returned within {days} days.") for days in (30, 60))
    [change] = post(container, "/diff", files={"old": (name, old), "new": (name, new)})["changes"]
    assert "60 days" in change["new"]["text"]


def test_after_sigterm_a_new_container_on_the_volume_finds_the_collection(builder):
    assert list(builder.config()["Volumes"]) == ["/data"]
    volume = builder.new_volume()
    with serving(builder, volume) as first:
        put_item(first)
    with serving(builder, volume) as second:
        assert matched_data(second) == "In Settings."


def test_collections_in_postgresql(builder):
    volume = builder.new_volume()
    with (
        running_postgres() as postgres,
        serving(builder, volume, SAMESENSE_DATABASE=postgres.url()) as server,
    ):
        put_item(server)
        assert matched_data(server) == "In Settings."
        postgres.stop()  # so the item was not in SQLite
        assert server.client.get("/collections").status_code == 503
        postgres.start()
