"""The OpenAPI document against the running service."""

import subprocess
import sys
from pathlib import Path

import pytest

CHECKS = (
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
)


UPLOADS = "^/(.*/file|diff|fit|preview)$"


# Schemathesis itself fails when it makes an upload invalid.
@pytest.mark.parametrize(
    "routes", [f"--exclude-path-regex {UPLOADS}", f"--include-path-regex {UPLOADS} --mode positive"]
)
def test_schemathesis_finds_no_500_and_no_answer_outside_the_schema(server, tmp_path, routes):
    pytest.importorskip("schemathesis")
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"]
    options = f"--checks {','.join(CHECKS)} --phases examples,fuzzing --seed 1 --max-examples 25"
    result = subprocess.run(
        [
            *command,
            *options.split(),
            *routes.split(),
            "--no-color",
            "--suppress-health-check",
            "all",
        ],
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 0, result.stdout + result.stderr


def test_every_documented_error_has_the_one_shape(server):
    for operations in server.client.get("/openapi.json").json()["paths"].values():
        for operation in operations.values():
            for status, response in operation["responses"].items():
                if status not in ("200", "204"):
                    [content] = response["content"].values()
                    assert content["schema"]["$ref"].endswith("/Failure")
