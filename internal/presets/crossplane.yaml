match:
  # Providers and XRDs choose their own groups.
  - categories: [managed]
  - categories: [composite]
  - categories: [claim]
rules:
  reconcileRequest:
    annotation: crossplane.io/reconcile-requested-at
    aliases: []
    companions: []
    handledField: status.lastHandledReconcileAt
  childIdentity:
    # crossplane.io/external-name is absent, because providers and users set it.
    labels:
      - crossplane.io/composite
      - crossplane.io/claim-name
      - crossplane.io/claim-namespace
    annotations:
      - crossplane.io/composition-resource-name
    writers:
      users: ["system:serviceaccount:*:crossplane"]
  observedGeneration:
    # Each provider fills the slots in its own way, and a denial would cut one off.
    mode: Warn
    readyConditions: [Ready, Synced]
---
ownerKeys: [crossplane.io/composite, crossplane.io/claim-name, crossplane.io/claim-namespace]
