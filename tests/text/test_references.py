import pytest

from journal.text.references import named_commits, named_paths


@pytest.mark.parametrize(
    ("text", "paths"),
    [
        ("Guard `api/paging.py:88` first", ["api/paging.py"]),
        ("Fix api/paging.py:88-90, then cart.py.", ["api/paging.py", "cart.py"]),
        ("See [the plan](docs/my%20plan.md#steps)", ["docs/my plan.md"]),
        ("See ([old.md](docs/new.md))", ["docs/new.md"]),
        ("(in **src/app.ts**) and _lib/b.rs_", ["src/app.ts", "lib/b.rs"]),
        ("**Edit src/app.ts** now", ["src/app.ts"]),
        ("Files:src/a.py,src/b.py", ["src/a.py", "src/b.py"]),
        ("`tests/test_a.py::test_b[1]` fails", ["tests/test_a.py"]),
        ("`cart.py:total()` is slow", ["cart.py"]),
        ("Run `pytest tests/test_a.py -q`", ["tests/test_a.py"]),
        ("./scripts/run.sh and pkg/__init__.py", ["scripts/run.sh", "pkg/__init__.py"]),
        ("`app/(shop)/[id]/page.tsx`", ["app/(shop)/[id]/page.tsx"]),
        ("`docs/user guide.md`", ["docs/user guide.md"]),
        ("`Dockerfile`, .github/ci.yml, go.mod", ["Dockerfile", ".github/ci.yml", "go.mod"]),
        ("vite.config.ts and cart.test.js", ["vite.config.ts", "cart.test.js"]),
        ("lib/node.js", ["lib/node.js"]),
        ("src/auth.py를 수정하고 `db.py`에서 a/b.ts:12의 오류", ["src/auth.py", "db.py", "a/b.ts"]),
        ("docs/설계.md에 기록", ["docs/설계.md"]),
        ("修改src/auth.py文件和db.py。", ["src/auth.py", "db.py"]),
        ("src/app.tsを修正（lib/ação.py）", ["src/app.ts", "lib/ação.py"]),
        ("cart.py, cart.py:3", ["cart.py"]),
        ("Fix a.py and b.md, not p.h or the d.ts files", ["a.py", "b.md"]),
    ],
)
def test_the_files_that_a_line_names(text, paths):
    assert named_paths(text) == paths


@pytest.mark.parametrize(
    "text",
    [
        "Node.js, `Next.js`, node.js, Vue.js/React, React/Next.js, Swiper.js and llama.cpp",
        "Node.js를 사용, 使用Next.js开发",
        "and/or I/O CI/CD TCP/IP 57/58 n/a w/o client/server",
        "e.g. i.e. etc. vs. a.m. Ph.D. U.S.",
        "v1.2.3 3.11 1.x 2026.03.21 ASP.NET Socket.IO",
        "https://example.com/a/b.py and <https://example.com/c.md>",
        "[docs](https://example.com/a.md) [top](#top) [mail](mailto:demo@example.com)",
        "https://example.com/search?q=a,b.py",
        "example.com github.com/org/repo/a.go docs.rs www.example.org/index.html",
        "GET /api/users, `/users/:id`, `/openapi.json`, `GET /a/b.json`, `api/v1/users`",
        "/etc/app.conf ~/notes.md ../other/a.py C:\\x\\a.py $HOME/a.sh",
        "`*.py` src/**/*.ts test_*.py `src/{a,b}.py` src/{a,b.py} <name>.md path/to/file.py",
        "`os.path.join` `journal.rules.drift` `self.lock` `response.json()` `response.json`",
        "`django.conf` `pandas.io.sql` console.log process.env `threading.Lock`",
        "`feature/paging` origin/main release/1.2 `@types/node` `feature/a/`",
        "the .py and .d.ts files, demo@example.md, application/json",
        "`curl -o out/a.json x` `pip install discord.py` `cat a.txt > b.txt`",
    ],
)
def test_what_only_looks_like_a_file(text):
    assert named_paths(text) == []


@pytest.mark.parametrize(
    ("text", "commits"),
    [
        ("Latest commit: 4f2a91c (feat: paging)", ["4f2a91c"]),
        ("Fixed in `4f2a91c`.", ["4f2a91c"]),
        ("Commit hash: " + "4f2a91c0" * 5, ["4f2a91c0" * 5]),
        ("commit 1234567", ["1234567"]),
        ("HEAD: `abcdefa`", ["abcdefa"]),
        ("4f2a91c..9b8c7d6", ["4f2a91c", "9b8c7d6"]),
        ("커밋 4f2a91c에서 수정", ["4f2a91c"]),
        ("main@4f2a91c", ["4f2a91c"]),
        ("Fix the error code (4f2a91c)", ["4f2a91c"]),
    ],
)
def test_the_commits_that_a_line_names(text, commits):
    assert named_commits(text) == commits


@pytest.mark.parametrize(
    "text",
    [
        "The commit defaced the page; effaced, acceded, deadbeef",
        "1234567 rows of 1e10000 on 20260321, commit 20260321",
        "#ff00aa80 0xdeadbe12 color: ff00aa80",
        "550e8400-e29b-41d4-a716-446655440000",
        "sha256:" + "4f2a91c0" * 8,
        "md5 " + "4f2a91c0" * 4,
        "container 4f2a91c0d1e2, request id: 4f2a91c0, migration `4f2a91c0d1e2`",
        "https://example.com/other/repo/commit/4f2a91c and actions/checkout@4f2a91c",
        "app.4f2a91c0.js build/4f2a91c 4f2a91c_add_users",
        "Switch to ed25519 keys",
    ],
)
def test_what_only_looks_like_a_commit(text):
    assert named_commits(text) == []


def test_code_that_is_only_a_space_names_no_path():
    assert list(named_paths("Split on ` ` in `src/cut.py`")) == ["src/cut.py"]
