# Argo Rollouts shares the group, and an ApplicationSet reads another key.
match:
  - groups: [argoproj.io]
    resources: [applications]
rules:
  reconcileRequest:
    annotation: argocd.argoproj.io/refresh
    aliases: []
    companions: []
    handledField: ""
    acknowledgement: Removal
    fixedValue: normal
  # Its tracking keys move with each sync that takes an object over.
  childIdentity:
    mode: Disabled
    labels: []
---
reconciledField: status.reconciledAt
