resources:
  - argocd-cm.yaml
patches:
  - path: health.yaml
