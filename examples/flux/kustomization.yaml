resources:
  - teams.yaml
patches:
  # A patch replaces the whole list, so a team with checks of its own opts out by a label.
  - path: checks.yaml
    target: {group: kustomize.toolkit.fluxcd.io, kind: Kustomization, labelSelector: "!own-health-checks"}
