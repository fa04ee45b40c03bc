from urllib.parse import urlsplit

import pytest

import tlstm_keras as tk
from tlstm_keras.review import ReviewServer


@pytest.fixture
def server(review, served):
    return served(review())


def get(server, path, **headers):
    origin = server.url.rsplit("/", 2)[0]
    return server.app.test_client().get(path, base_url=origin, headers=headers)


def test_the_page_is_on_loopback_and_may_load_nothing_from_elsewhere(server):
    assert server._server.socket.getsockname()[0] == "127.0.0.1"
    response = get(server, urlsplit(server.url).path)
    assert response.status_code == 200 and b"//" not in response.data
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


@pytest.mark.parametrize("path", ["/", "/act", "/static/main.js", "/wrong/", "/ñ/"])
def test_nothing_is_served_without_the_secret(server, path):
    response = get(server, path)
    assert response.status_code == 403 and urlsplit(server.url).path not in response.text


@pytest.mark.parametrize(
    "header",
    [
        {"Host": "example.org"},
        {"Host": "127.0.0.1.example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_another_host_origin_or_site_is_refused_even_with_the_secret(server, header):
    client, address = server.app.test_client(), f"{server.url}act"
    assert client.post(address, json={"action": "next"}).status_code == 200
    response = client.post(address, json={"action": "next"}, headers=header)
    assert response.status_code in (400, 403) and "zorro" not in response.text


def test_the_address_that_starts_the_browser_works_once(server):
    ticket = urlsplit(server.ticket_url).path
    assert get(server, ticket).location == urlsplit(server.url).path
    assert get(server, ticket).status_code == 403


def test_requests_that_the_page_would_not_make_are_refused(server):
    post = server.app.test_client().post
    assert post(f"{server.url}act", data={"action": "undo"}).status_code == 415
    assert post(f"{server.url}act", json=[]).status_code == 400
    assert post(f"{server.url}act", json={"value": "x" * 200_000}).status_code == 413
    assert post(f"{server.url}sentences", json={"kind": "odd"}).status_code == 400


def test_a_port_that_is_taken_is_named(server):
    port = urlsplit(server.url).port
    with pytest.raises(tk.InputError, match=f"cannot use the port {port}"):
        ReviewServer(server._session, port)
