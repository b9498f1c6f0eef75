"""Prometheus metrics. No label holds the name of a person or of a collection."""

import os
from collections.abc import Sequence

from prometheus_client import CollectorRegistry, Counter, Histogram, ProcessCollector
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.exposition import generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from anylight.gallery.collections import Summary

_SECONDS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60)


class Metrics:
    def __init__(self) -> None:
        self._registry = own = CollectorRegistry()
        self._seconds = Histogram(
            "anylight_request_duration_seconds",
            "Time to answer.",
            ["method", "route"],
            buckets=_SECONDS,
            registry=own,
        )
        self._requests = Counter(
            "anylight_requests", "Requests answered.", ["method", "route", "status"], registry=own
        )
        self._decisions = Counter(
            "anylight_decisions", "Decisions on faces.", ["method", "outcome"], registry=own
        )
        if "PROMETHEUS_MULTIPROC_DIR" in os.environ:
            self._registry = CollectorRegistry()
            MultiProcessCollector(self._registry)  # type: ignore[no-untyped-call]
        else:
            ProcessCollector(registry=own)

    def observe(self, method: str, route: str, status: int, seconds: float) -> None:
        self._seconds.labels(method, route).observe(seconds)
        self._requests.labels(method, route, status).inc()

    def decided(self, method: str, outcome: str) -> None:
        self._decisions.labels(method, outcome).inc()

    def text(self, collections: Sequence[Summary]) -> bytes:
        return generate_latest(self._registry) + generate_latest(_Sizes(collections))


class _Sizes:
    def __init__(self, collections: Sequence[Summary]) -> None:
        self._counts = {
            "collections": len(collections),
            "people": sum(collection.people for collection in collections),
            "images": sum(collection.images for collection in collections),
        }

    def collect(self) -> list[GaugeMetricFamily]:
        return [
            GaugeMetricFamily(f"anylight_{name}", f"How many {name} the database holds.", count)
            for name, count in self._counts.items()
        ]
