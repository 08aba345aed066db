"""The real client against a mock on loopback, which enforces Notion's documented limits."""

import json
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

PARENT = "0123456789abcdef0123456789abcdef"
TOKEN = "token-for-the-mock"
URL = "https://notion.example/new-page"


def breaks_a_limit(value):
    if isinstance(value, list):
        return len(value) > 100 or any(map(breaks_a_limit, value))
    if isinstance(value, dict):
        return any(map(breaks_a_limit, value.values()))
    return isinstance(value, str) and len(value.encode("utf-16-le")) > 2 * 2000


class Handler(BaseHTTPRequestHandler):
    def answer(self, status, body, wait=None):
        self.send_response(status)
        if wait:
            self.send_header("Retry-After", wait)
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def do_POST(self):
        notion = self.server
        data = self.rfile.read(int(self.headers["Content-Length"]))
        body = json.loads(data)
        notion.requests += 1
        if refusal := notion.refusals.get(notion.requests):
            return self.answer(refusal[0], {"code": "rate_limited", "message": "No"}, refusal[1])
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer(401, {"code": "unauthorized", "message": "Invalid token"})
        if len(data) > 500_000 or breaks_a_limit(body):
            return self.answer(400, {"code": "validation_error", "message": "Too large"})
        if (self.command, self.path) == ("POST", "/v1/pages"):
            notion.pages.append(body)
        elif (self.command, self.path) != ("PATCH", "/v1/blocks/new/children"):
            return self.answer(404, {"code": "object_not_found", "message": "Not found"})
        for block in body["children"]:
            texts = block[block["type"]]["rich_text"]
            notion.lines.append("".join(each["text"]["content"] for each in texts))
        return self.answer(200, {"id": "new", "url": URL})

    do_PATCH = do_POST

    def log_message(self, *arguments):
        pass


@pytest.fixture
def notion(monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Handler)
    server.requests, server.refusals, server.pages, server.lines, server.waits = 0, {}, [], [], []
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.setenv("NOTION_BASE_URL", f"http://127.0.0.1:{server.server_port}")
    monkeypatch.setenv("NOTION_TOKEN", TOKEN)
    monkeypatch.setenv("NOTION_PARENT_PAGE", PARENT)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("journal.history.notion.sleep", server.waits.append)
    yield server
    server.shutdown()
    server.server_close()


def write_steps(repo, steps):
    repo.write("PROGRESS.md", "# Progress\n\n## Next Steps\n" + "".join(f"- {s}\n" for s in steps))


def test_the_report_becomes_a_page_under_the_parent(repo, notion):
    repo.journal("out", "--summary", "Fixed the empty month")
    other = "f" * 32
    told = repo.journal("export", "notion", "--parent", f"https://notion.example/Team-{other}?v=1")
    assert told.endswith(f" to {URL}\n")
    (page,) = notion.pages
    assert page["parent"] == {"page_id": other}
    assert page["properties"]["title"]["title"][0]["text"]["content"] == "Journal of project"
    assert "Fixed the empty month" in notion.lines


def test_a_report_past_every_limit_arrives_whole_and_in_order(repo, notion):
    steps = [f"Step {number}" for number in range(250)]
    steps += [f"{number} {'검색😀' * 3000}" for number in range(20)]
    steps += ["Check" + " `a`," * 150]
    write_steps(repo, steps)
    repo.journal("export", "notion")
    assert len(notion.pages) == 1
    assert "".join(steps).replace("`", "") in "".join(notion.lines)


def test_a_line_is_one_block_for_as_long_as_the_limits_allow(repo, notion):
    write_steps(repo, ["Check" + " `a`" * 50, "Read " + "검색" * 60_000])
    repo.journal("export", "notion")
    assert "Check" + " a" * 50 in notion.lines
    assert "Read " + "검색" * 60_000 in "".join(notion.lines)


def test_busy_answers_are_waited_out_for_as_long_as_notion_asks(repo, notion):
    write_steps(repo, [f"Step {number}" for number in range(150)])
    notion.refusals = {1: (429, "90"), 2: (529, "3"), 4: (529, None)}
    outcome = repo.run("export", "notion")
    assert (outcome.code, notion.waits, len(notion.pages)) == (0, [90, 3, 2], 1)
    assert notion.lines.count("Step 149") == 1
    assert "trying again in 90 s" in outcome.err


@pytest.mark.parametrize(
    ("refusal", "requests"), [((429, "1"), 5), ((529, "3600"), 1), ((500, "1"), 1)]
)
def test_retries_are_bounded(repo, notion, refusal, requests):
    notion.refusals = dict.fromkeys(range(99), refusal)
    outcome = repo.run("export", "notion")
    assert (outcome.code, notion.requests) == (1, requests)
    assert outcome.err.splitlines()[-1].startswith(f"Notion answered {refusal[0]}")


def test_a_page_that_was_cut_short_is_named(repo, notion):
    write_steps(repo, [f"Step {number}" for number in range(150)])
    notion.refusals = {2: (500, None)}
    assert repo.run("export", "notion").err.endswith(f"The page is incomplete: {URL}\n")


def test_a_wrong_token_is_reported_and_never_printed(repo, notion, monkeypatch):
    monkeypatch.setenv("NOTION_TOKEN", "another-token")
    outcome = repo.spawn("export", "notion")
    assert outcome == (1, "", "Notion answered 401: Invalid token. Check NOTION_TOKEN.\n")


@pytest.mark.parametrize(
    ("name", "value"),
    [("NOTION_TOKEN", ""), ("NOTION_PARENT_PAGE", "Team"), ("NOTION_BASE_URL", "no address")],
)
def test_a_missing_or_wrong_setting_is_named_before_anything_is_sent(
    repo, notion, monkeypatch, name, value
):
    monkeypatch.setenv(name, value)
    assert name in repo.run("export", "notion").err
    assert notion.requests == 0


def test_without_the_extra_the_error_names_it_and_a_dry_run_still_works(repo, notion, monkeypatch):
    monkeypatch.setitem(sys.modules, "notion_client", None)
    assert "[notion]" in repo.run("export", "notion").err
    assert repo.journal("export", "notion", "--dry-run").startswith("# Journal of project")
    assert notion.requests == 0
