FROM mambaorg/micromamba:2 AS micromamba

FROM golang:1.26-bookworm AS build
COPY --from=micromamba /bin/micromamba /usr/local/bin/micromamba
ARG DEVICE=cpu
# The machine that builds a CUDA image need not have a GPU.
ENV XDG_CACHE_HOME=/opt CONDA_OVERRIDE_CUDA=12.9
WORKDIR /src
COPY Makefile go.mod go.sum ./
COPY make make
COPY scripts scripts
RUN make libtorch postgres DEVICE=$DEVICE && go mod download
COPY . .
RUN --mount=type=cache,target=/opt/go-build make build DEVICE=$DEVICE

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --create-home --home-dir /data karl
# libtorch stays where the binary was linked against it, and the binary finds Postgres beside itself.
COPY --from=build /opt/karl /opt/karl
COPY --from=build /src/bin/karl /opt/karl/karl
RUN ln -s /opt/karl/postgresql-* /opt/karl/postgres
ENV PATH=/opt/karl:$PATH XDG_CACHE_HOME=/data KARL_ADDR=0.0.0.0:8080
USER 1000
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --start-period=10m CMD ["curl", "--fail", "--silent", "http://localhost:8080/readyz"]
ENTRYPOINT ["karl"]
CMD ["serve"]
