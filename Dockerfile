# An image of the server, without apps. docs/scaling.md says how to add them.

FROM debian:12-slim AS build
WORKDIR /src
COPY . .
RUN scripts/package

FROM debian:12-slim
# The user is made first, so that its number is known: Kubernetes cannot tell that a name is not root.
RUN --mount=from=build,source=/src/build/packages,target=/packages \
    groupadd --gid 10001 cattery && \
    useradd --uid 10001 --gid cattery --home-dir /var/lib/cattery --shell /usr/sbin/nologin cattery && \
    apt-get update && \
    apt-get install -y --no-install-recommends /packages/cattery_*.deb && \
    rm -rf /var/lib/apt/lists/*
USER 10001:10001
WORKDIR /var/lib/cattery
EXPOSE 8080
HEALTHCHECK CMD ["cattery", "list"]
ENTRYPOINT ["cattery"]
CMD ["run"]
