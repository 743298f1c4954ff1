import base64
import hashlib
import stat

import pytest

from engine.jobs.limits import is_guest


def who(client, **options):
    return client.get("/who", **options).json["visitor"]


def test_browsers_at_one_address_are_told_apart_and_remembered(open_server):
    first, second = open_server().test_client(), open_server().test_client()
    cookie = first.get("/").headers["Set-Cookie"]
    second.get("/")
    name = who(first)
    assert not is_guest(name)
    assert name != who(second)
    assert "HttpOnly" in cookie
    assert "SameSite=Lax" in cookie
    first.get("/")
    assert who(first) == name
    restarted = open_server().test_client(use_cookies=False)
    assert who(restarted, headers={"Cookie": cookie.partition(";")[0]}) == name


def test_an_altered_cookie_counts_for_nothing(open_server):
    client = open_server().test_client(use_cookies=False)
    name, _, value = client.get("/").headers["Set-Cookie"].partition(";")[0].partition("=")
    for altered in (f"x{value}", value.partition(".")[0], "", "é.é"):
        assert is_guest(who(client, headers={"Cookie": f"{name}={altered}"}))


def test_two_servers_on_one_host_have_their_own_keys_and_cookies(open_server, tmp_path):
    names = {
        open_server(data_dir=tmp_path / folder).test_client().get("/").headers["Set-Cookie"][:18]
        for folder in ("one", "two")
    }
    assert len(names) == 2
    for private in ("one", "one/secret.key"):
        assert not (tmp_path / private).stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO)


def test_the_store_is_private_even_in_a_folder_that_is_not(open_server, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data").chmod(0o755)
    open_server().test_client().get("/healthz")
    modes = [stat.S_IMODE(path.stat().st_mode) for path in tmp_path.glob("data/store.sqlite3*")]
    assert modes == [0o600] * 3


@pytest.mark.parametrize("proxies", [0, 1])
def test_without_cookies_the_address_is_the_visitor(open_server, proxies):
    client = open_server(proxies=proxies).test_client(use_cookies=False)
    assert client.get("/").status_code == 200
    assert who(client) == who(client)
    forwarded = who(client, headers={"X-Forwarded-For": "192.0.2.7"})
    assert (forwarded != who(client)) == bool(proxies)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Origin": "http://localhost"}, 200),
        ({"Origin": "https://lab.example"}, 200),
        ({"Origin": "https://proxy.example", "Sec-Fetch-Site": "same-origin"}, 200),
        ({"Origin": "http://other.example"}, 403),
        ({"Origin": "http://localhost:9000"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
    ],
)
def test_only_our_own_pages_may_post_or_poll(open_server, headers, status):
    client = open_server(public_url="https://lab.example").test_client()
    assert client.post("/act", headers=headers).status_code == status
    assert client.get("/api/poll", headers=headers).status_code == status
    assert client.get("/", headers=headers).status_code == 200


def test_polls_under_a_prefix_are_guarded_too(open_server):
    client = open_server(path_prefix="/lab").test_client()
    assert client.get("/lab/api/poll").status_code == 200
    assert client.get("/lab/api/poll", headers={"Sec-Fetch-Site": "cross-site"}).status_code == 403


def test_a_large_request_is_refused_with_the_limit(open_server):
    client = open_server(max_request_mb=0.001).test_client()
    assert client.post("/act", data=bytes(1000)).json == [1000]
    reply = client.post("/act", data=bytes(1001))
    assert (reply.status_code, "at most 0.001 MB" in reply.text) == (413, True)


def test_the_policy_allows_the_pages_own_script_and_framing_only_of_embeds(client):
    policy = client.get("/").headers["Content-Security-Policy"]
    digest = base64.b64encode(hashlib.sha256(b"var ours = 1;").digest()).decode()
    assert f"script-src 'self' 'unsafe-eval' 'sha256-{digest}';" in policy
    assert "frame-ancestors 'self'" in policy
    assert "frame-ancestors" not in client.get("/?embed=1").headers["Content-Security-Policy"]


def test_debug_mode_cannot_be_turned_on(open_server, monkeypatch):
    monkeypatch.setenv("FLASK_DEBUG", "1")
    assert open_server().debug is False


def test_health_names_the_part_that_fails(open_server, tmp_path):
    client = open_server().test_client()
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json["store"], reply.json["coordinator"]) == (503, True, False)
    (tmp_path / "data" / "coordinator.heartbeat").touch()
    assert client.get("/healthz").status_code == 200
    (tmp_path / "data" / "store.sqlite3").unlink()
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json["store"]) == (503, False)


def test_web_processes_agree_after_the_key_is_deleted(open_server, tmp_path):
    first, path = open_server().test_client(), tmp_path / "data" / "secret.key"
    cookie, key = first.get("/").headers["Set-Cookie"].partition(";")[0], path.read_text()
    path.unlink()
    later = open_server().test_client(use_cookies=False)
    assert who(later, headers={"Cookie": cookie}) == who(first)
    path.unlink()
    assert first.get("/healthz").json["key"]
    assert path.read_text() == key


def test_health_fails_until_a_restart_once_the_key_is_replaced(open_server, tmp_path):
    first = open_server().test_client()
    (tmp_path / "data" / "coordinator.heartbeat").touch()
    (tmp_path / "data" / "secret.key").write_text("another")
    reply = first.get("/healthz")
    assert (reply.status_code, reply.json["key"]) == (503, False)
    assert open_server().test_client().get("/healthz").status_code == 200
