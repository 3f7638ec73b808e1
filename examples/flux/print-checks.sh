#!/bin/sh
# Prints a kustomize patch with the health checks for the kinds in some manifests.
set -eu
checks=$(statute readiness --flux "$@")
printf 'apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: any}\nspec:\n'
printf '%s\n' "$checks" | sed 's/^/  /'
