import pytest
from playwright.sync_api import expect

from tests.fixtures.files import POOR, flat_set, write_folder, zipped


def as_file(files):
    return {"name": "sets.zip", "mimeType": "application/zip", "buffer": zipped(files)}


def test_the_first_administrator_signs_in_and_is_led_to_the_upload_page(open_page, site):
    page = open_page()
    page.goto("/accounts/login/")
    page.get_by_label("Username").fill("admin")
    page.get_by_label("Password").fill(site.password)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_role("link", name="Upload a set").click()
    expect(page).to_have_url(f"{site.url}/upload/")


@pytest.mark.provokes("status of 400")
def test_a_refused_zip_is_explained_and_a_mended_one_goes_through(page, site):
    page.goto("/upload/")
    page.get_by_label("Name of the new task").fill("boats")
    page.get_by_label("Drop a zip here").set_input_files(as_file(flat_set(pred_poor=POOR[:3])))
    page.get_by_role("button", name="Upload and score").click()
    expect(page.locator("#refusal")).to_contain_text("ferry/pred_poor.txt: has 3 lines, but ferry/src_en.txt has 4")

    page.get_by_label("Drop a zip here").set_input_files(as_file(flat_set()))
    page.get_by_role("button", name="Upload and score").click()
    expect(page).to_have_url(f"{site.url}/tasks/boats/ferry/")
    expect(page.locator("#leaderboard .score")).to_have_count(4)


def test_a_folder_keeps_its_layout(page, site, tmp_path):
    write_folder(
        tmp_path, {"dev/reference_A.txt": "a b\n", "dev/big/prediction.txt": "a b\n", "dev/small/prediction.txt": "a\n"}
    )
    page.goto("/upload/")
    page.get_by_label("A folder", exact=True).check()
    page.get_by_label("Click to choose a folder").set_input_files(tmp_path / "dev")
    page.get_by_role("button", name="Upload and score").click()
    expect(page).to_have_url(f"{site.url}/tasks/dev/dev/")
    expect(page.locator("#leaderboard tbody th")).to_have_text(["big", "small"])


def test_single_files_take_the_roles_that_they_are_given(page, site, tmp_path):
    write_folder(tmp_path, {"test.de": "a b\n", "mine.txt": "a\n"})
    page.goto("/upload/")
    page.get_by_label("Single files").check()
    page.get_by_label("References or gold").set_input_files(tmp_path / "test.de")
    page.get_by_label("Outputs, a file per system").set_input_files(tmp_path / "mine.txt")
    page.get_by_role("button", name="Upload and score").click()
    expect(page).to_have_url(f"{site.url}/tasks/test/test/")
    expect(page.locator("#leaderboard tbody th")).to_have_text(["mine"])
