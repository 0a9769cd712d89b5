"""What is served, with no browser."""

import gzip
import json
import re
from pathlib import Path
from urllib.parse import urljoin

import pytest

from protocol.words import LANGUAGES, phrases
from server.web.assets import find
from server.web.bundle import bundle

ROOT = Path(__file__).parents[2]
STATIC = ROOT / "server/web/static"
MANIFEST = "manifest.webmanifest"
SOURCES = [
    path
    for path in STATIC.rglob("*")
    if path.suffix in (".js", ".css") and path.parent.name != "vendor"
]


def links(path):
    page = find(path, "example.org").body.decode()
    return [urljoin(path, link) for link in re.findall(r'(?:href|src)="(.*?)"', page)]


@pytest.mark.parametrize("prefix", ["", "/games/ladri", "/t/x/ladri", "/static/x"])
@pytest.mark.parametrize(
    "end", ["/", "/t/ABCD2345", "/T/abcd2345/", "/t/ABCD2345).", "/t/ABCD2345/)%E2%80%8F"]
)
def test_every_address_of_the_page_leads_to_one_set_of_files_under_its_prefix(prefix, end):
    assert links(prefix + end) == [prefix + link for link in links("/")]
    for link in links(prefix + end):
        kept_for_good = "immutable" in find(link, "").headers.get("Cache-Control", "")
        assert kept_for_good == (link != f"{prefix}/{MANIFEST}")


def test_the_page_is_a_few_files_which_are_compressed_for_those_who_ask():
    assert len(links("/")) <= 7
    for link in ["/", *links("/")]:
        plain, packed = find(link, ""), find(link, "", compress=True)
        assert gzip.decompress(packed.body) == plain.body
        assert packed.headers == plain.headers | {"Content-Encoding": "gzip"}
        assert plain.headers["Vary"] == "Accept-Encoding"


@pytest.mark.parametrize(
    "source",
    [
        "export let count = 0;",
        "export default 1;",
        'export { a } from "./a.js";',
        'import a from "./a.js";',
        'import { a } from "./main.js";',
    ],
)
def test_a_module_that_joining_would_change_is_refused(source):
    with pytest.raises(ValueError, match=r"main\.js"):
        bundle({"main.js": source.encode(), "a.js": b"export const a = 1;"}, "main.js")


def test_the_worker_and_the_manifest_are_beside_the_front_page_and_never_cached():
    worker, manifest = (find(f"/a/{name}", "") for name in ("service-worker.js", MANIFEST))
    assert worker.content_type.startswith("text/javascript")
    assert manifest.content_type == "application/manifest+json"
    assert "Cache-Control" not in worker.headers | manifest.headers
    for icon in json.loads(manifest.body)["icons"]:
        assert find(urljoin(f"/a/{MANIFEST}", icon["src"]), "").content_type == icon["type"]


def test_nothing_is_served_but_the_client():
    folder = links("/")[0].removesuffix("icon.svg")
    assert find(f"{folder}vendor/lit-html.LICENSE.txt", "")
    for name in ["vendor/lit-html.d.ts", "../assets.py", "../tsconfig.json", "package.json", ""]:
        assert find(folder + name, "") is None
    assert find("/static/0123456789ab/main.js", "") is None, "another release's would be cached"
    assert find("/favicon.ico", "") is None


def test_the_policy_names_the_pages_own_socket_and_trusts_no_other_host_header():
    def policy(host):
        return find("/", host).headers["Content-Security-Policy"]

    assert "connect-src 'self' ws://a.example:81 wss://a.example:81;" in policy("a.example:81")
    for host in ["", "*", "a; script-src *", "a b", "a,b", "a\n", "é.example", "[::1]:7171"]:
        assert "connect-src 'self';" in policy(host)
    assert "unsafe" not in policy("a.example")


def test_no_source_file_is_over_500_lines():
    lengths = {path.name: len(path.read_text("utf-8").splitlines()) for path in SOURCES}
    assert not {name: length for name, length in lengths.items() if length > 500}


def test_every_language_has_the_same_phrases_with_the_same_fields():
    english, *others = (
        {key: set(re.findall(r"{\w+}", phrase)) for key, phrase in phrases(each, "page").items()}
        for each in LANGUAGES
    )
    assert all(other == english for other in others)


def test_the_page_asks_only_for_phrases_that_exist():
    known = phrases("en", "page")
    sections = "|".join({key.split(".")[0] for key in known})
    source = "".join(path.read_text("utf-8") for path in SOURCES)
    asked = set(re.findall(rf'"((?:{sections})\.\w+)"', source))
    assert len(asked) > 100
    assert asked <= known.keys()


def test_the_vendored_library_is_the_release_whose_types_we_check_against():
    released = ROOT / "node_modules/lit-html/lit-html.js"
    if not released.exists():
        pytest.skip("run `npm install` first")
    code = released.read_text("utf-8").partition("//# sourceMappingURL")[0]
    assert (STATIC / "vendor/lit-html.js").read_text("utf-8") == code
