"""Whatever calls out over TLS refuses a certificate, until SSL_CERT_FILE names its authority."""

from contextlib import closing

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


def test_plain_http_on_this_machine_needs_no_authority(web, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    with Client(web(sending(b'{"collections": []}')), key="key") as client:
        assert client.collections() == []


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
    with pytest.raises(SourceAway, match="SSL_CERT_FILE, or add --insecure"):
        open_video(url)
    assert len(list(open_video(misnamed, insecure=True).frames)) == 6
    trust()
    assert len(list(open_video(url).frames)) == 6
    with pytest.raises(SourceAway, match="certificate"):
        open_video(misnamed)
