# Installs the chart from where `make push` put it, after cert-manager.
# Change the URL, and the name and namespace of cert-manager's HelmRelease.
apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata:
  name: statute
  namespace: flux-system
spec:
  interval: 1h
  url: oci://registry.example.com/team/charts/statute
  ref:
    tag: 0.4.0
  layerSelector:
    mediaType: application/vnd.cncf.helm.chart.content.v1.tar+gzip
    operation: copy
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata:
  name: statute
  namespace: flux-system
spec:
  interval: 30m
  dependsOn:
    - name: cert-manager
      namespace: cert-manager
  chartRef:
    kind: OCIRepository
    name: statute
  releaseName: statute
  # Statute never checks its own namespace, so it gets one to itself.
  targetNamespace: statute-system
  storageNamespace: statute-system
  install:
    createNamespace: true
  values:
    config:
      policies:
        flux: {preset: flux, mode: Audit}
