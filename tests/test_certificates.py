"""Whatever calls out over TLS refuses a certificate, until SSL_CERT_FILE names its authority."""

import socket
from contextlib import closing
from functools import partial

import pytest
import trustme

from anylight.client import Client, Unreachable
from anylight.client.compreface import CompreFace
from anylight.watching.decoding import SourceAway, open_video
from anylight.watching.webhook import Webhook
from tests.scenes import scene, write_video

AUTHORITY = trustme.CA()
CERTIFICATE = AUTHORITY.issue_cert("127.0.0.1")


@pytest.fixture
def trust(tmp_path, monkeypatch):
    AUTHORITY.cert_pem.write_to_path(tmp_path / "authority.pem")
    return lambda: monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))


def sending(body):
    def answer(request):
        request.send_response(200)
        request.send_header("Content-Length", str(len(body)))
        request.end_headers()
        request.wfile.write(body)

    return answer


@pytest.mark.parametrize(("kind", "listed"), [(Client, "collections"), (CompreFace, "subjects")])
def test_a_server(web, trust, kind, listed):
    url = web(sending(f'{{"{listed}": []}}'.encode()), CERTIFICATE)

    def call():
        with closing(kind(url, key="key")) as client:
            return getattr(client, listed)()

    with pytest.raises(Unreachable, match="certificate verify failed"):
        call()
    trust()
    assert call() == []


def test_a_command_does_not_take_it_for_a_missing_server(web, server):
    done = server.command("people", "--url", web(sending(b""), CERTIFICATE))
    assert done.returncode == 3
    assert "SSL_CERT_FILE" in done.stderr
    assert "anylight serve" not in done.stderr


def test_plain_http_on_this_machine_needs_no_authority(web, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with Client(web(sending(b'{"collections": []}')), key="key") as client:
        assert client.collections() == []


@pytest.mark.parametrize(
    "make", [Client, partial(CompreFace, key="key"), partial(Webhook, tell=print)]
)
@pytest.mark.parametrize("file", ["gone.pem", __file__], ids=["missing", "not PEM"])
def test_a_wrong_file_of_authorities_is_refused_at_once(make, file, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", file)
    with pytest.raises(ValueError, match="SSL_CERT_FILE names no file of certificates"):
        make("https://127.0.0.1")


def test_a_webhook(web, trust):
    received, told = [], []
    url = web(lambda request: received.append(request.json) or 200, CERTIFICATE)
    with closing(Webhook(f"{url}/secret", told.append)) as hook:
        hook.send({"visit": 1})
    trust()
    with closing(Webhook(f"{url}/secret", told.append)) as hook:
        hook.send({"visit": 2})
    assert received == [{"visit": 2}]
    [said] = told
    assert "visit 1: its certificate is not trusted" in said
    assert "secret" not in said


def test_a_stream(web, trust, tmp_path):
    answer = sending(write_video(tmp_path / "a.mkv", [scene()] * 6).read_bytes())
    url, misnamed = web(answer, CERTIFICATE), web(answer, AUTHORITY.issue_cert("camera.invalid"))
    with pytest.raises(SourceAway, match=r"not trusted.*SSL_CERT_FILE.*--insecure"):
        open_video(url)
    assert len(list(open_video(misnamed, insecure=True).frames)) == 6
    trust()
    assert len(list(open_video(url).frames)) == 6
    with pytest.raises(SourceAway, match="certificate"):
        open_video(misnamed)


def test_hls_says_which_authorities_its_segments_need(web, tmp_path):
    video = write_video(tmp_path / "a.ts", [scene()] * 6).read_bytes()
    segment = f"{web(sending(video), CERTIFICATE)}/a.ts"
    playlist = f"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{segment}\n#EXT-X-ENDLIST\n"
    with pytest.raises(SourceAway, match=r"not trusted.*/etc/pki/tls/cert\.pem"):
        open_video(f"{web(sending(playlist.encode()), CERTIFICATE)}/a.m3u8", insecure=True)


@pytest.mark.parametrize("scheme", ["https", "rtsps"])
def test_a_silent_camera_is_not_blamed_on_its_certificate(scheme, monkeypatch):
    monkeypatch.setattr("anylight.watching.decoding._SILENCE", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as silent, pytest.raises(SourceAway) as caught:
        open_video(f"{scheme}://127.0.0.1:{silent.getsockname()[1]}/door")
    assert "certificate" not in str(caught.value)
