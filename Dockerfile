ARG BASE=python:3.12-slim

FROM ${BASE} AS build
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
RUN python3 -m venv /opt/regretlab
WORKDIR /source
# The libraries come first, so that a change to the code does not fetch them again.
COPY requirements.txt requirements.lock ./
RUN /opt/regretlab/bin/pip install -c requirements.lock -r requirements.txt
COPY . .
RUN /opt/regretlab/bin/pip install -c requirements.lock ".[celery]"

FROM ${BASE}
COPY --from=build /opt/regretlab /opt/regretlab
RUN useradd --uid 10001 --no-create-home --home-dir /tmp regretlab \
    && install -d -o regretlab -g regretlab -m 700 /data /var/cache/kernels
ENV PATH=/opt/regretlab/bin:$PATH \
    NUMBA_CACHE_DIR=/var/cache/kernels \
    REGRETLAB_DATA_DIR=/data \
    REGRETLAB_HOST=0.0.0.0 \
    REGRETLAB_PORT=8050
USER 10001
WORKDIR /data
RUN python -c "from engine.runs.slices import warm_up; warm_up(everything=True)"

VOLUME /data
EXPOSE 8050
HEALTHCHECK --interval=15s --timeout=5s --start-period=30s \
    CMD ["python", "-c", "import http.client as h, os, sys; c = h.HTTPConnection('127.0.0.1', os.environ['REGRETLAB_PORT']); c.request('GET', '/healthz'); sys.exit(c.getresponse().status != 200)"]
ENTRYPOINT ["regretlab"]
CMD ["serve"]
