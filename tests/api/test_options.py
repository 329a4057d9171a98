"""Each job's options are one model, and both its command and its route offer all of them."""

import pytest
import typer

from samesense.cli.commands import app
from samesense.jobs import options

JOBS = [
    (options.CompareOptions, "compare", "/similarity"),
    (options.CompareOptions, "compare", "/align"),
    (options.CompareOptions, "compare", "/similarity/batch"),
    (options.ScoreOptions, "score", "/similarity/file"),
    (options.CheckOptions, "check", "/check/file"),
    (options.DedupeOptions, "dedupe", "/duplicates/file"),
    (options.EvaluateOptions, "evaluate", "/evaluate/file"),
    (options.FitOptions, "fit", "/fit"),
]


@pytest.mark.parametrize(("model", "command", "route"), JOBS)
def test_every_option_is_a_flag_of_the_command_and_a_field_of_the_route(
    server, model, command, route
):
    parameters = typer.main.get_command(app).commands[command].params
    flags = {flag for parameter in parameters for flag in parameter.opts}
    assert {f"--{name.replace('_', '-')}" for name in model.model_fields} - flags == set()

    document = server.client.get("/openapi.json").json()
    [body] = document["paths"][route]["post"]["requestBody"]["content"].values()
    fields = document["components"]["schemas"][body["schema"]["$ref"].split("/")[-1]]["properties"]
    assert set(model.model_fields) - set(fields) == set()
