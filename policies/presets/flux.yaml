# The request key, its aliases and its companions are Statute's defaults.
match:
  - groups:
      - source.toolkit.fluxcd.io
      - kustomize.toolkit.fluxcd.io
      - helm.toolkit.fluxcd.io
      - notification.toolkit.fluxcd.io
      - image.toolkit.fluxcd.io
rules:
  childIdentity:
    # Pruning skips an object whose labels name another owner.
    labels:
      - kustomize.toolkit.fluxcd.io/name
      - kustomize.toolkit.fluxcd.io/namespace
      - helm.toolkit.fluxcd.io/name
      - helm.toolkit.fluxcd.io/namespace
    children:
      - groups: [""]
        resources: [configmaps, services]
      - groups: [apps]
        resources: [deployments, statefulsets, daemonsets]
      - groups: [batch]
        resources: [jobs, cronjobs]
    writers:
      users:
        - system:serviceaccount:flux-system:kustomize-controller
        - system:serviceaccount:flux-system:helm-controller
      # Both controllers relabel a child that moves, often as a tenant's service account.
      fieldManagers: [kustomize-controller, helm-controller]
  dependsOn:
    path: spec.dependsOn
