"""The API browser's forms work with what they are prefilled with."""

import re

from playwright.sync_api import expect

from tests.fixtures.files import GOOD, flat_set, lines, zipped


def try_out(page, path):
    operation = page.locator(".opblock-post").filter(has=page.locator(f'[data-path="/api/v1/{path}"]'))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    return operation


def execute(operation, status, answer):
    operation.get_by_role("button", name="Execute").click()
    response = operation.locator(".live-responses-table .response")
    expect(response).to_contain_text(answer)
    expect(response.locator(".response-col_status")).to_have_text(re.compile(f"^{status}"))


def choose(operation, name, content):
    operation.locator('tr[data-property-name="file"] input[type=file]').set_input_files(
        {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    )


def test_a_task_is_made_and_a_set_and_a_run_are_imported(page):
    page.goto("/api/v1/docs/")
    operation = try_out(page, "tasks/")
    body = operation.locator("textarea.body-param__text")
    body.fill(body.input_value().replace('"name": ""', '"name": "boats"'))
    execute(operation, 201, '"boats"')

    for path, status in (("imports/", 202), ("tasks/{task}/sets/", 201)):
        operation = try_out(page, path)
        if "{task}" in path:
            operation.get_by_placeholder("task", exact=True).fill("boats")
        operation.locator('tr[data-property-name="file"]').get_by_role("button", name="Add").click()
        choose(operation, "sets.zip", zipped(flat_set()))
        execute(operation, status, "ferry: 4 examples; added good, poor.")

    operation = try_out(page, "tasks/{task}/sets/{set}/runs/")
    operation.get_by_placeholder("task", exact=True).fill("boats")
    operation.get_by_placeholder("set", exact=True).fill("ferry")
    choose(operation, "mine.txt", lines(GOOD).encode())
    execute(operation, 202, '"mine"')
