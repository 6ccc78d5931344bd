"""Answers as WordPress 6.1 was seen to."""

import json
from datetime import UTC, datetime, timedelta
from math import ceil
from urllib.parse import parse_qsl, urlsplit

from tests.sites import Reply, page

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
ROUTES = {"post": "posts", "page": "pages", "attachment": "media", "recipe": "recipes", "wp_block": "blocks"}


class WordPress:
    def __init__(self, site):
        self.site, self.posts, self.last_id = site, {}, 0
        self.root, self.is_named = "index.php?rest_route=/", True
        self.hours, self.noise, self.password = 0, "", None
        self.dropped, self.longest_page, self.has_index = (), 100, True
        self.after_a_list = lambda query: None
        site.pages.clear()
        site.otherwise = self._answer

    def add(self, type="post", at=None, **fields):
        self.last_id += 1
        date = f"{at or datetime.now(UTC):%FT%T}"
        self.posts[self.last_id] = {"id": self.last_id, "type": type, "status": "publish", "date_gmt": date}
        self.edit(
            self.last_id, at, **{"link": self.site.at(f"?p={self.last_id}"), "title": "A title"} | fields
        )
        return self.last_id

    def edit(self, id, at=None, **fields):
        at = at or datetime.now(UTC)
        rendered = {
            name: {"rendered": fields[name]} for name in {"title", "content", "excerpt"} & set(fields)
        }
        times = {"modified_gmt": f"{at:%FT%T}", "modified": f"{at + timedelta(hours=self.hours):%FT%T}"}
        self.posts[id] |= fields | rendered | times

    def _answer(self, request):
        url = urlsplit(request.path)
        query = dict(parse_qsl(url.query))
        if "rest_route" in query:
            route = query["rest_route"]
        elif self.root == "wp-json/" and url.path.startswith("/wp-json/"):
            route = url.path.removeprefix("/wp-json")
        elif url.path == "/":
            link = {"Link": f'<{self.site.at(self.root)}>; rel="https://api.w.org/"'}
            return Reply(page("A blog"), headers=link if self.is_named else {})
        else:
            return Reply("Not found", 404)
        if self.password and request.headers["Authorization"] != self.password:
            return self._error("incorrect_password" if request.headers["Authorization"] else "closed", 401)
        match route.strip("/").split("/"):
            case [""] if self.has_index:
                return self._json({"namespaces": ["wp/v2"], "gmt_offset": self.hours})
            case ["wp", "v2", "types"]:
                return self._json({kind: {"rest_base": base} for kind, base in ROUTES.items()})
            case ["wp", "v2", base]:
                return self._list(base, query)
            case ["wp", "v2", _, id] if int(id) in self.posts:
                return self._error("rest_forbidden", 401)
        return self._error("rest_post_invalid_id", 404)

    def _list(self, base, query):
        query = {name: value for name, value in query.items() if name not in self.dropped}
        posts = [
            one for one in self.posts.values() if ROUTES[one["type"]] == base and one["status"] == "publish"
        ]
        if "include" in query:
            posts = [post for post in posts if str(post["id"]) in query["include"].split(",")]
        order = query.get("orderby", "date").replace("date", "date_gmt")
        posts.sort(key=lambda post: post[order], reverse=True)
        size = min(int(query["per_page"]), self.longest_page)
        start = (int(query.get("page", 1)) - 1) * size
        self.after_a_list(query)
        if posts and start >= len(posts):
            return self._error("rest_post_invalid_page_number", 400)
        names = query.get("_fields", "id,modified_gmt").split(",")
        shown = [{name: post[name] for name in names if name in post} for post in posts[start : start + size]]
        counts = {"X-WP-Total": len(posts), "X-WP-TotalPages": ceil(len(posts) / size)}
        return self._json(shown, headers={} if "counts" in self.dropped else counts)

    def _error(self, code, status):
        return self._json({"code": code, "message": "No.", "data": {"status": status}}, status=status)

    def _json(self, data, **reply):
        return Reply(self.noise + json.dumps(data), type="application/json", **reply)
