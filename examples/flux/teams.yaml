apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: shop
spec: {path: ./shop, interval: 10m, prune: true, wait: true, sourceRef: {kind: GitRepository, name: fleet}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: billing
  labels: {own-health-checks: "true"}
spec:
  path: ./billing
  interval: 10m
  prune: true
  wait: true
  sourceRef: {kind: GitRepository, name: fleet}
  healthCheckExprs:
    - {apiVersion: example.com/v1, kind: Invoice, current: status.paid}
