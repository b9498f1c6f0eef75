"""What the client does when the address, the network or a proxy is not as hoped."""

import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest

from anylight.client import Client, Problem, Unreachable

NO_COLLECTIONS = (200, {}, json.dumps({"collections": []}))


def problem(status, code):
    return status, {"Retry-After": "0"}, json.dumps({"status": status, "code": code, "detail": "."})


@pytest.fixture
def stand_in():
    """A server that gives its `script` of replies, and notes the `paths` and `keys` sent."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            server.paths.append(self.path)
            server.keys.append(self.headers["X-API-Key"])
            if reply := server.script.pop(0):
                status, headers, body = reply
                self.send_response_only(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode())

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url, server.script, server.paths = f"http://127.0.0.1:{server.server_port}", [], []
        server.keys = []
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def collections_at(url):
    with Client(url) as client:
        return client.collections()


def test_overload_is_waited_out_but_not_for_ever(stand_in):
    stand_in.script = [problem(503, "overloaded"), problem(503, "database_busy"), NO_COLLECTIONS]
    assert collections_at(stand_in.url) == []
    stand_in.script = [problem(503, "overloaded")] * 6
    with pytest.raises(Problem):
        collections_at(stand_in.url)
    assert len(stand_in.script) == 1


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        ((200, {}, "<html>Welcome</html>"), "is not Anylight"),
        ((404, {}, '{"detail": "Not Found"}'), "404 Not Found"),
        ((502, {}, "<html>Bad Gateway</html>"), "502 Bad Gateway"),
        ((308, {"Location": "/elsewhere"}, ""), "to /elsewhere"),
        (None, "stopped answering"),
    ],
)
def test_another_program_is_not_taken_for_the_server(stand_in, reply, words):
    stand_in.script = [reply]
    with pytest.raises(Unreachable, match=words):
        collections_at(stand_in.url)
    assert stand_in.paths == ["/collections"]


def test_a_proxys_limit_on_size_is_a_refusal(stand_in):
    stand_in.script = [(413, {"Content-Type": "text/html"}, "<html>Too large</html>")]
    with pytest.raises(Problem, match="proxy"):
        collections_at(stand_in.url)


@pytest.mark.parametrize(
    ("form", "path"),
    [
        ("127.0.0.1:{}", "/collections"),
        (" http://127.0.0.1:{}/ ", "/collections"),
        ("http://127.0.0.1:{}/faces", "/faces/collections"),
        ("http://127.0.0.1:{}/?collection=demo#people", "/collections"),
    ],
)
def test_an_address_is_taken_as_people_write_it(stand_in, form, path):
    stand_in.script = [NO_COLLECTIONS]
    collections_at(form.format(stand_in.server_port))
    assert stand_in.paths == [path]


@pytest.mark.parametrize("url", ["ftp://host", "http://", "host:port", "host:99999"])
def test_a_malformed_address_is_refused(url):
    with pytest.raises(ValueError, match="should look like"):
        Client(url)


def test_faces_for_this_machine_go_through_no_proxy(server, stand_in, monkeypatch):
    for variable in ("http_proxy", "HTTP_PROXY"):
        monkeypatch.setenv(variable, stand_in.url)
    for variable in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(variable, raising=False)
    monkeypatch.setenv("ANYLIGHT_API_KEY", server.key)
    assert collections_at(server.url)[0].name == "default"
    assert stand_in.paths == []


def test_a_socks_proxy_without_its_library_is_refused_in_words(monkeypatch):
    monkeypatch.setattr("os.environ", {"all_proxy": "socks5://127.0.0.1:1"})
    with pytest.raises(ValueError, match="install socksio"):
        Client("http://faces.example", key="key")


def test_the_local_key_goes_to_loopback_alone(stand_in, monkeypatch, tmp_path):
    def sent(client):
        stand_in.script = [NO_COLLECTIONS]
        with client:
            client.collections()
        return stand_in.keys.pop()

    # The stand-in is also the proxy, so it gets what is meant for another machine.
    variables = {"ANYLIGHT_DATA_DIR": str(tmp_path), "http_proxy": stand_in.url}
    monkeypatch.setattr("os.environ", variables | {"ANYLIGHT_API_KEY": "", "ANYLIGHT_THREADS": "?"})
    assert sent(Client(stand_in.url)) is None
    assert list(tmp_path.iterdir()) == []
    early = Client(stand_in.url)
    (tmp_path / "api-key").write_text("local\n")
    assert sent(early) == "local"
    assert sent(Client(stand_in.url, key="given")) == "given"
    for host in ("faces.example", "localhost.faces.example", "127.0.0.1@faces.example"):
        assert sent(Client(f"http://{host}")) is None
