# It reads Flux's request key, which is Statute's default.
match:
  - groups: [fluxcd.controlplane.io]
rules:
  childIdentity:
    labels:
      - fluxcd.controlplane.io/name
      - fluxcd.controlplane.io/namespace
      - resourceset.fluxcd.controlplane.io/name
      - resourceset.fluxcd.controlplane.io/namespace
    skipOwned: true
    handOver: true
    writers:
      users: ["system:serviceaccount:flux-system:flux-operator"]
      fieldManagers: [flux-operator, kustomize-controller, helm-controller]
  dependsOn:
    path: spec.dependsOn
---
ownerKeys:
  - fluxcd.controlplane.io/name
  - fluxcd.controlplane.io/namespace
  - resourceset.fluxcd.controlplane.io/name
  - resourceset.fluxcd.controlplane.io/namespace
readGroups: [fluxcd.controlplane.io]
