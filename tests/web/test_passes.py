"""Codes, and what each lets in, on the whole app."""

import re
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest

from companion.history import History
from companion.history.archive import Archive
from companion.live.evening import Evening
from companion.web import guards
from companion.web.app import create_app
from companion.web.services import Services
from companion.web.views import phones
from tests.live.stand_ins import Clock

BROWSER = {
    "Accept": "text/html,application/xml;q=0.9,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7",
    "Sec-Fetch-Dest": "document",
}

WATCHED = {
    "/watch",
    "/api/state",
    "/api/picture.jpg",
    "/api/result.jpg",
    "/api/calls/0/frame.jpg",
    "/api/calls/0/piles/0.jpg",
    "/api/calls/0/clip/0.jpg",
    "/api/calls/0/wave",
}


@contextmanager
def site(lan_url="http://localhost", secure_lan_url="https://localhost"):
    with History.in_memory() as history, Archive(history) as archive:
        evening = Evening(None, archive, clock=Clock())
        yield create_app(Services(evening, history, lan_url, secure_lan_url)).test_client()


@pytest.fixture
def client():
    with site() as client:
        client.post("/api/set-up", json={"players": ["Ann", "Bob"]})
        yield client


def link(invitation):
    return "{0.path}?{0.query}".format(urlsplit(invitation["url"]))


def test_a_code_stays_with_its_player_and_works_only_while_they_are_in_the_game(client):
    ann, bob = map(link, client.get("/api/phones").json["seats"])
    for players, statuses in [
        (["Bob", "Ann"], [200, 200]),
        (["Bob", "Annn"], [403, 200]),
        (["Ann", "Cy"], [200, 403]),
    ]:
        client.post("/api/set-up", json={"players": players})
        assert [client.get(each).status_code for each in (ann, bob)] == statuses
    assert "Ann's buzzer" in client.get(ann).text


def test_new_codes_lock_out_every_device(client):
    old = client.get("/api/phones").json
    links = [link(each) for each in (*old["seats"], old["camera"], old["watch"])]
    assert [client.get(each).status_code for each in links] == [200] * 4
    client.post("/api/phones/new-codes")
    assert [client.get(each).status_code for each in links] == [403] * 4


def test_a_watch_code_can_be_typed_as_it_is_shown(client):
    code = client.get("/api/phones").json["watch"]["url"][-10:]
    assert client.get(f"/watch?code={code[:5].upper()}+{code[5:]}+").status_code == 200
    assert client.get(f"/watch?code={code[:9]}").status_code == 403


def test_a_watcher_may_read_the_shared_screen_and_use_no_other_route(client):
    query = urlsplit(client.get("/api/phones").json["watch"]["url"]).query
    for rule in client.application.url_map.iter_rules():
        path = re.sub("<.*?>", "0", re.sub(r"<any\((\w+).*?>", r"\1", rule.rule))
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            status = client.open(f"{path}?{query}", method=method).status_code
            is_open = rule.endpoint == "static" or (method == "GET" and path in WATCHED)
            assert (status != 403) == is_open, f"{method} {path}"


def test_the_codes_carry_the_likeliest_address_of_the_moment_or_the_one_chosen(monkeypatch):
    # Flask's test client opens no socket: these only label a request.
    addresses = ["192.168.1.2", "10.8.0.6"]
    monkeypatch.setattr(phones, "lan_addresses", lambda: addresses)
    monkeypatch.setattr(guards, "is_lan_address", addresses.__contains__)

    def hosts(query=""):
        offer = client.get(f"/api/phones{query}").json
        assert offer["addresses"] == addresses
        return [urlsplit(offer[kind]["url"]).netloc for kind in ("watch", "camera")]

    with site("http://192.168.1.2:8007", "https://192.168.1.2:8008") as client:
        assert hosts() == hosts("?address=elsewhere") == ["192.168.1.2:8007", "192.168.1.2:8008"]
        assert hosts("?address=10.8.0.6") == ["10.8.0.6:8007", "10.8.0.6:8008"]
        seat = link(client.get("/api/phones").json["seats"][0])
        page = client.get(seat, base_url="http://10.8.0.6:8007")
        assert "https://10.8.0.6:8008/phone?code=" in page.text
        addresses[0] = "192.168.0.9"
        assert hosts() == ["192.168.0.9:8007", "192.168.0.9:8008"]


def test_only_the_phone_that_asked_last_is_the_camera(client):
    query = urlsplit(client.get("/api/phones").json["camera"]["url"]).query
    for device in ("first", "second"):
        client.post(f"/api/camera/phone?{query}", json={"device": device})
    assert client.post(f"/api/clock?{query}", json={"sent": 1}).json["filming"] == "second"
    refused = client.post(f"/api/frame?{query}&device=first", data=b"")
    assert refused.json == {"error": "The table is using another camera."}


@pytest.mark.parametrize(
    ("path", "status", "way_on"),
    [
        ("/phone?code=old", 403, 'action="/watch"'),
        ("/camera?code=old", 403, "press <b>Phones</b>"),
        ("/phone", 403, "Back to the table"),
        ("/nowhere", 404, "Back to the table"),
        ("/history/games/gone", 404, 'href="/history"'),
        ("/history/games/delete/0", 404, 'href="/history"'),
        ("/api/start", 405, "Back to the table"),
    ],
)
def test_what_a_person_opens_fails_as_a_page_with_a_way_on(client, path, status, way_on):
    page = client.get(path, headers=BROWSER)
    assert (page.status_code, page.mimetype) == (status, "text/html")
    assert way_on in page.text
    assert list(client.get(path).json) == ["error"]


def test_a_phone_on_the_wrong_page_is_led_back_to_its_own(client):
    own = link(client.get("/api/phones").json["seats"][0])
    assert f'href="{own}"' in client.get(own.replace("/phone", "/"), headers=BROWSER).text


def test_the_api_refuses_in_json_to_a_script_that_accepts_html(client):
    assert list(client.get("/api/nothing", headers={"Accept": BROWSER["Accept"]}).json) == ["error"]


def test_a_crash_in_a_view_is_a_page_too(client, monkeypatch):
    monkeypatch.setattr(phones, "seat", lambda: 1 / 0)
    page = client.get("/phone", headers=BROWSER)
    assert (page.status_code, page.mimetype) == (500, "text/html")
    assert "Something went wrong" in page.text
