import pytest

from journal.text.redaction import localise, redact

# Built from parts, so that secret scanners do not take these for real ones.
RANDOM = "q7Zp2Lx9Vb4Nm8Kd" * 3
KEY_LINES = f"{RANDOM}\n{RANDOM}==\n"
BEGIN, END = (f"-----{edge} RSA PRIVATE KEY-----" for edge in ("BEGIN", "END"))


@pytest.mark.parametrize(
    "template",
    [
        "postgres://app:{}@db:5432/shop",
        "redis://:{}@cache",
        "curl -H 'Authorization: Bearer {}' https://example.com",
        '{{"Authorization": "Basic {}"}}',
        "curl -s -u admin:{} https://example.com",
        "DB_PASSWORD={} pytest",
        "export AWS_SECRET_ACCESS_KEY='{}'",
        "PGPASSWORD={} psql",
        "STRIPE_KEY={}",
        "DB_PASS={}",
        "API_TOKEN = {}",
        "TEST_TOKEN={}",
        "deploy --password {} --force",
        "deploy --api-key={}",
        'deploy --client-secret "{}"',
        "mysql -u root -p{} shop",
        "sshpass -p {} ssh deploy",
        "docker login -u me -p {}",
        '{{"api_key": "{}", "page": 2}}',
        '{{\\"token\\": \\"{}\\"}}',
        "{{'password': '{}'}}",
        "connect(user='app', password='{}')",
        "const accessToken = '{}';",
        "os.environ['SECRET_KEY'] = '{}'",
        "password: {}",
        "X-Api-Key: {}",
        "GET /items?access_token={}&page=2",
        "Server=db;Password={};Database=shop",
        "//registry.example.com/:_authToken={}",
        "<password>{}</password>",
    ],
)
@pytest.mark.parametrize("secret", ["hunter22", RANDOM])
def test_a_secret_goes_and_its_surroundings_stay(template, secret):
    redacted = redact(template.format(secret))
    assert redacted == template.format("[redacted]")
    assert redact(redacted) == redacted


@pytest.mark.parametrize(
    ("template", "secret"),
    [
        ("postgres://app:{}@db/shop", "p@ss/w0rd"),
        ("postgres://app:{}@db/shop", "p@ss:word"),
        ("https://{}@example.com/repo.git", RANDOM),
        ("PASSWORD={} make", "swordfish"),
        ("PASSWORD={} make", "(a,b)c.d"),
        ("Cookie: {}", "session=abc; theme=dark"),
        ("pip install git+https://demo:{}@example.com/a.git@main", RANDOM * 30),
        ("smtp://demo@example.com:{}@mail.example.com", "hunter22"),
        ("password={} user=app", "swordfish"),
        ("password: {}", "swordfish"),
        ('PASSWORD="{}" make', "correct horse"),
        ('PASSWORD="{}" make', r"a\"b"),
        ("TOKEN={}", RANDOM * 200),
        ("got bearer {} back", RANDOM),
    ],
    ids=lambda value: value[:30],
)
def test_secrets_of_odd_shapes(template, secret):
    assert redact(template.format(secret)) == template.format("[redacted]")


@pytest.mark.parametrize(
    "token",
    [
        *(prefix + RANDOM for prefix in ("ghp_", "github_pat_", "glpat-", "sk-", "sk-ant-")),
        *(prefix + RANDOM for prefix in ("sk_live_", "xoxb-", "AIza", "npm_", "hf_")),
        "AKIA" + RANDOM[:16].upper(),
        f"eyJ{RANDOM}.eyJ{RANDOM}.{RANDOM}",
    ],
)
def test_a_vendors_token_is_known_anywhere(token):
    assert redact(f"rejected '{token}' twice") == "rejected '[redacted]' twice"
    assert redact(rf"'first\n{token}'") == r"'first\n[redacted]'"


@pytest.mark.parametrize(
    "key", [BEGIN + "\n" + KEY_LINES + END, BEGIN + KEY_LINES, KEY_LINES + END]
)
def test_a_private_key_goes_even_if_one_end_is_missing(key):
    assert redact(f"the key:\n{key}") == "the key:\n[redacted]"


@pytest.mark.parametrize(
    "text",
    [
        "commit 4f2a91c0d1e2f3a4b5c6d7e8f9a0b1c2d3e4f5a6",
        'assert token == ""',
        'if password != "x" or token === "y":',
        'token = ""',
        "token = get_token(user)",
        "token = self.token",
        "token = tokens[0]",
        "password = None",
        "login(user, password=password)",
        "def login(password: str, token: Optional[str] = None, secret: SecretStr):",
        "    client_secret=client_secret,\n",
        "max_tokens=4096 token_count=12000",
        "FAILED tests/test_token.py::test_refresh_token - KeyError: 'token'",
        "tests/test_auth.py::test_password PASSED",
        "ERROR: test_password (tests.AuthTest.test_password)",
        "--- PASS: TestToken (0.00s)",
        "test auth::token::expires ... ok",
        "Unexpected token: 'else'",
        "Invalid token: expired",
        "Invalid password: must be longer",
        "src/token:12:3: error",
        "the bearer token is missing",
        "TOKEN=$TOKEN PASSWORD=${DB_PASSWORD} SECRET=$(cat secret.txt) make",
        "PWD=/srv/app OLDPWD=/srv",
        "PRIMARY_KEY=id",
        "psql --no-password shop",
        "docker login --password-stdin registry",
        "http://localhost:8000/users/me@example.com",
        "ssh://git@example.com:22/repo.git",
        "pip install scikit-learn task-runner-for-big-projects-2",
        "mkdir -p build && mysql -P3306",
    ],
)
def test_code_and_prose_are_left_alone(text):
    assert redact(text) == text


@pytest.mark.parametrize(
    "unit", ["a", "token", "token=", 'token="', "://a:", "eyJ", "sk-", "curl ", "/a", BEGIN, "A\n"]
)
def test_long_repetitive_text_does_not_hang(unit):
    text = unit * (100_000 // len(unit)) + " PRIVATE KEY\nPASSWORD=hunter22"
    assert "hunter22" not in localise(redact(text), "/a/a/b", "/home/a", "a")


@pytest.mark.parametrize(
    ("text", "portable"),
    [
        ('File "/home/demo/shop/api/paging.py", line 8', 'File "api/paging.py", line 8'),
        ("cd /home/demo/shop && make", "cd . && make"),
        ("cd /home/demo/shop/ && make", "cd . && make"),
        ("at file:///home/demo/shop/a.mjs:1", "at a.mjs:1"),
        ("gcc -I/home/demo/shop/include", "gcc -Iinclude"),
        ("/home/demo/shop-old/a.py", "~/shop-old/a.py"),
        ("PATH=/home/demo/bin:/opt/tool/bin", "PATH=~/bin:…/bin"),
        ("cannot write >/home/other/out.txt", "cannot write >…/out.txt"),
        ("no access to /Users/other", "no access to ~"),
        ("'/tmp/pytest-of-demo/pytest-3/test_x0/a.csv'", "'…/a.csv'"),
        ("/usr/lib/python3/site-packages/yaml/load.py:3", "…/site-packages/yaml/load.py:3"),
        ("/data/builds/tool.py:3", "…/tool.py:3"),
        (r"C:\Users\other\x\a.py:3", "…/a.py:3"),
        ("sqlite:////home/other/shop.db", "sqlite:///…/shop.db"),
        ("demo@desk-7.lan and DESK-7", "demo@[host] and [host]"),
    ],
)
def test_a_committed_record_says_nothing_of_this_machine(text, portable):
    assert localise(text, "/home/demo/shop", "/home/demo", "desk-7.lan") == portable


@pytest.mark.parametrize(
    "text",
    [
        "GET /api/users/42 and /health and /static/app.js",
        "https://example.com/home/demo/shop/a.py",
        "http://localhost:8000/usr/list",
        "src/home/demo/a.py and ../tmp/a.py and ./var/a.py",
        "make build 2>/dev/null",
        "and/or 3/4 </div>",
    ],
)
def test_urls_routes_and_relative_paths_stay(text):
    assert localise(text, "/home/demo/shop", "/home/demo", "build") == text


def test_a_windows_root_matches_either_slash():
    text = r"C:\code\shop\a.py C:/code/shop/b.py"
    assert localise(text, r"C:\code\shop", r"C:\Users\demo", "") == "a.py b.py"


def test_a_name_in_turkish_capitals_hides_its_secret_too():
    assert "abcdef123456" not in redact("COOKİE: sid=abcdef123456")
