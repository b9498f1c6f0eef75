import threading

import pytest

from anylight.watching.webhook import Webhook


def test_a_receiver_that_hangs_holds_up_nobody_and_the_order_is_kept(web):
    go, received = threading.Event(), []
    hook = Webhook(web(lambda request: go.wait() and (received.append(request.json) or 200)), print)
    for number in range(3):
        hook.send({"visit": number})
    assert received == []
    go.set()
    hook.close()
    assert received == [{"visit": 0}, {"visit": 1}, {"visit": 2}]


def test_a_passing_failure_is_tried_again_and_a_refusal_is_told_without_the_address(web):
    statuses, received, told = iter([503, 200, 404, 200]), [], []
    url = web(lambda request: received.append(request.json["visit"]) or next(statuses))
    hook = Webhook(f"{url}/secret", told.append)
    for number in range(3):
        hook.send({"visit": number})
    hook.close()
    assert received == [0, 0, 1, 2]
    assert told == ["The webhook did not take visit 1: it answered 404."]


@pytest.mark.parametrize(
    "url", ["localhost/hook", "file:///hook", "http://", "http://localhost:port"]
)
def test_what_is_no_web_address_is_refused(url):
    with pytest.raises(ValueError, match="should look like"):
        Webhook(url, print)
