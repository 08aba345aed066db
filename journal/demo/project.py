"""The files of the example project, a small shop's API."""

README = (
    "# shop-api\n\nThe catalogue behind a small shop. Run the tests with `python -m unittest`.\n"
)

CATALOGUE = """\
NAMES = ("kettle", "mug", "teapot", "tray", "strainer", "tea towel", "spoon")
PRODUCTS = [{"id": id, "name": name, "deleted": False} for id, name in enumerate(NAMES, 1)]


def products():
    return list(PRODUCTS)
"""

SOFT_DELETES = CATALOGUE.replace(
    "list(PRODUCTS)", '[product for product in PRODUCTS if not product["deleted"]]'
)

SEARCH = """\
from api.catalogue import products


def search(words):
    return [p for p in products() if all(word in p["name"] for word in words.split())]
"""

QUICK_SEARCH = SEARCH.replace(
    '    return [p for p in products() if all(word in p["name"] for word in words.split())]',
    "    wanted = words.split()\n"
    '    return [p for p in products() if all(word in p["name"] for word in wanted)]',
)

SETTINGS = 'PAGE_SIZE = 3\nCURRENCY = "EUR"\n'

PAGING = """\
from base64 import urlsafe_b64decode, urlsafe_b64encode

from api.settings import PAGE_SIZE


def encode(id):
    return urlsafe_b64encode(str(id).encode()).decode()


def page(rows, cursor=None):
    after = int(urlsafe_b64decode(cursor)) if cursor else 0
    rows = [row for row in rows if row["id"] > after][:PAGE_SIZE]
    return {"items": rows, "next": encode(rows[-1]["id"])}
"""

SERIALIZER = "import json\n\n\ndef dump(page):\n    return json.dumps(page or {})\n"
SORTED_SERIALIZER = SERIALIZER.replace(
    "    return json.dumps(page or {})",
    '    """The same page is always the same text."""\n    return json.dumps(page, sort_keys=True)',
)


def tests(imports: str, **assertions: str) -> str:
    cases = (
        f"\n    def test_{name}(self):\n        assert {it}\n" for name, it in assertions.items()
    )
    return f"import unittest\n\n{imports}\n\n\nclass Tests(unittest.TestCase):{''.join(cases)}"


CATALOGUE_TESTS = tests(
    "from api.catalogue import products",
    lists_every_product="len(products()) == 7",
    ids_are_unique='len({p["id"] for p in products()}) == 7',
    hides_deleted='not any(p["deleted"] for p in products())',
)
SEARCH_TESTS = tests(
    "from api.search import search",
    one_word='len(search("tea")) == 2',
    every_word='len(search("tea towel")) == 1',
    no_match='search("sofa") == []',
)
_PAGING_IMPORTS = "from api.catalogue import products\nfrom api.paging import encode, page"
_PAGING_CASES = {
    "first_page": 'len(page(products())["items"]) == 3',
    "second_page": 'page(products(), encode(3))["items"][0]["id"] == 4',
    "cursor_is_opaque": 'page(products())["next"] != "3"',
}
PAGING_TESTS = tests(_PAGING_IMPORTS, **_PAGING_CASES)
EMPTY_PAGE_TESTS = tests(
    _PAGING_IMPORTS, **_PAGING_CASES, empty_page='page([]) == {"items": [], "next": None}'
)

PROGRESS = """\
# Progress

## Current State
- Test status: 3/3 passing

## Completed
- [x] Product catalogue

## In Progress

## Known Issues
- Prices round differently on the invoice

## Next Steps
1. Soft deletes for products
2. Search by name
3. Paginate the product list
4. Add an `include_deleted` filter for admins
5. Describe paging in `docs/api.md`
6. Rate limits on search
"""

SLOW_SEARCH = """\
# Slow search

## Diagnosis
A search takes 4 ms over 200 products and 2,900 ms over 40,000.

## Root causes
1. {cause}

## What we ruled out
- A result cache: queries rarely repeat, so it hit 3% of the time.
{turns}
## Implementation plan
1. {plan} Accept when 40,000 products take under 200 ms.

## Landmines
- Deleted products must stay out of the results.
"""
SLOW_SEARCH_CAPTURED = SLOW_SEARCH.format(
    cause="`api/catalogue.py:6` copies the list on every call.",
    turns="",
    plan="Keep one list of the live products.",
)
SLOW_SEARCH_REVISED = SLOW_SEARCH.format(
    cause="`api/search.py:5` splits the query again for every product.",
    turns="- Blamed the copy in `products()`: it takes 2 ms.\n",
    plan="Split the query once.",
)

EMPTY_PAGE = """\
# The last page fails when it is empty

## Symptom
`page([])` raises IndexError, so a search with no result answers 500.

## Confirmed fine
- Cursors decode correctly on the first and second page.
- The serializer: it never sees the empty page.

## Leading hypothesis
`api/paging.py:13` takes the last row of a page that has none.

## Next tries
1. Return `None` as the next cursor when there are no rows.
2. Do the same for a page that is shorter than `PAGE_SIZE`.
"""

FEATURES = """\
[
  {"id": "F1", "title": "List the catalogue", "passes": true},
  {"id": "F2", "title": "Choose the shop's language", "passes": false},
  {"id": "F3", "title": "Save a product as a favourite", "passes": false}
]
"""
