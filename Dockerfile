# `make image` builds the static binary that this copies.
FROM scratch
ARG TARGETARCH
COPY bin/linux-${TARGETARCH}/statute /statute
USER 65532:65532
ENTRYPOINT ["/statute"]
