from playwright.sync_api import expect


def test_an_export_is_uploaded_and_another_file_is_refused(page, project):
    page.goto(f"{project.path}/sources")
    section = page.locator("#search-console")

    def upload(name, first):
        table = f"{first},Clicks,Impressions,CTR,Position\nrye,1,9,11%,3".encode()
        section.locator("[name=file]").first.set_input_files(
            {"name": name, "mimeType": "text/csv", "buffer": table}
        )
        section.get_by_role("button", name="Upload", exact=True).click()

    upload("Queries.csv", "Top queries")
    expect(section).to_contain_text("Queries: 1 row")
    upload("Countries.csv", "Country")
    expect(section.get_by_role("alert")).to_contain_text("Countries.csv cannot be used")
