from tests.servers import command


def test_an_export_feeds_the_checks_and_another_file_is_refused(site, tmp_path):
    def check(name, first):
        (path := tmp_path / name).write_text(f"{first};Clicks;Impressions;Position\nrye;1;1.200;12,5\n")
        return command("check", site.url, "--only", "keywords", "--search-console", str(path))

    assert "1,200 impressions" in " ".join(check("Queries.csv", "Top queries").stdout.split())
    refused = check("Countries.csv", "Country")
    assert (refused.returncode, "Countries.csv cannot be used" in refused.stderr) == (2, True)
