import pytest
from django.core.management import call_command


@pytest.mark.database
def test_no_migration_is_missing(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_the_openapi_schema_is_valid_and_has_no_guesses(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")


def test_the_schema_is_served_to_anyone(db, client):
    assert "/api/v1/tasks/{task}/sets/{set}/compare/" in client.get("/api/v1/schema/").json()["paths"]


def test_healthz_answers(db, client):
    assert client.get("/healthz").status_code == 200
