# The request key, its aliases and its companions are Statute's defaults.
match:
  - groups:
      - source.toolkit.fluxcd.io
      - kustomize.toolkit.fluxcd.io
      - helm.toolkit.fluxcd.io
      - notification.toolkit.fluxcd.io
      - image.toolkit.fluxcd.io
      - source.extensions.fluxcd.io
exceptions:
  flux-managers:
    reason: flux diff, and a controller with a remote kubeconfig, relabel a moved object as a user that is no service account
    mode: Audit
    checks: ["child-identity/*"]
    fieldManagers: [kustomize-controller, helm-controller, flux-operator]
  helm-by-hand:
    reason: helm upgrade drops the labels that helm-controller adds after rendering
    mode: Warn
    checks: ["child-identity/*"]
    fieldManagers: [helm]
  source-watcher:
    reason: a config written before the preset matched this group must deny nothing new
    mode: Warn
    resources: ["*.source.extensions.fluxcd.io"]
rules:
  childIdentity:
    # Pruning skips an object whose labels name another owner.
    labels:
      - kustomize.toolkit.fluxcd.io/name
      - kustomize.toolkit.fluxcd.io/namespace
      - helm.toolkit.fluxcd.io/name
      - helm.toolkit.fluxcd.io/namespace
    # Operators copy these labels to their own children, where they mean nothing.
    skipOwned: true
    handOver: true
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
        - system:serviceaccount:flux-system:flux-operator
      # Each relabels a child that moves, often as a tenant's service account.
      fieldManagers: [kustomize-controller, helm-controller, flux-operator]
  dependsOn:
    path: spec.dependsOn
---
ownerKeys:
  - kustomize.toolkit.fluxcd.io/name
  - kustomize.toolkit.fluxcd.io/namespace
  - helm.toolkit.fluxcd.io/name
  - helm.toolkit.fluxcd.io/namespace
readGroups: [kustomize.toolkit.fluxcd.io, helm.toolkit.fluxcd.io]
sources:
  - {field: [spec, sourceRef], group: source.toolkit.fluxcd.io}
  - {field: [spec, chartRef], group: source.toolkit.fluxcd.io}
  - {field: [spec, chart, spec, sourceRef], group: source.toolkit.fluxcd.io}
  - {field: [status, helmChart], group: source.toolkit.fluxcd.io, kind: HelmChart}
trees:
  - {group: kustomize.toolkit.fluxcd.io, kind: Kustomization, path: [spec, path], namespace: [spec, targetNamespace]}
