#!/bin/sh
# Builds the image with the first tool that works here. Usage: image.sh IMAGE ARCH
set -eu

set -- --platform "linux/$2" --build-arg "TARGETARCH=$2" --tag "$1" .
if docker info >/dev/null 2>&1; then
	exec docker build "$@"
elif podman info >/dev/null 2>&1; then
	exec podman build "$@"
elif command -v buildah >/dev/null; then
	# These two options need no privileges, so they work inside a container too.
	exec buildah --storage-driver vfs build --isolation chroot "$@"
fi
echo "found no running docker, no podman and no buildah; 'make push' needs none of them" >&2
exit 1
