external-secrets:
  match: {groups: [external-secrets.io]}
  givesNoGeneration: true
  rows:
    - {conditions: [Ready], is: [False], means: Failing}
    - {conditions: [PartiallyReady], is: [True], means: Failing}
---
- {is: failing, kind: ExternalSecret.external-secrets.io, conditions: [Ready=False/SecretMissing]}
- {is: failing, kind: ClusterExternalSecret.external-secrets.io, conditions: [PartiallyReady=True]}
