ARG BASE=python:3.15-slim

FROM ${BASE} AS build
ARG EXTRAS=postgres
WORKDIR /source
RUN python -m venv /opt/anylight
COPY . .
RUN /opt/anylight/bin/pip install --no-cache-dir --constraint requirements.lock ".[${EXTRAS}]" \
    && /opt/anylight/bin/pip uninstall --yes pip \
    && find /opt/anylight -type d -name tests -prune -exec rm -r {} +
RUN NUMBA_CACHE_DIR=/var/cache/anylight /opt/anylight/bin/python scripts/compile_kernels.py

FROM ${BASE}
# HTTPS to the model hub, a webhook or a server is checked against the system's certificates.
# FFmpeg looks for them under the linked name.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates \
    && mkdir -p /etc/pki/tls \
    && ln -s /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/cert.pem \
    && rm -r /var/lib/apt/lists/*
RUN useradd --uid 10001 --user-group --create-home anylight \
    && install -d -o anylight -g anylight -m 700 /data
COPY --from=build /opt/anylight /opt/anylight
# Writable, since Numba compiles again on a processor unlike the one that built the image.
COPY --from=build --chown=10001:10001 /var/cache/anylight /var/cache/anylight
ENV PATH=/opt/anylight/bin:$PATH \
    PYTHONUNBUFFERED=1 \
    NUMBA_CACHE_DIR=/var/cache/anylight \
    ANYLIGHT_DATA_DIR=/data \
    ANYLIGHT_HOST=0.0.0.0
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import http.client as h; c = h.HTTPConnection('127.0.0.1', 8000); c.request('GET', '/health'); exit(c.getresponse().status != 200)"]
CMD ["anylight", "serve"]
