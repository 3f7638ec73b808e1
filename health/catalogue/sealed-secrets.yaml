sealed-secrets:
  source: bitnami-labs/sealed-secrets
  match: {groups: [bitnami.com], kinds: [SealedSecret]}
  sharesConditions: true
  rows:
    - {conditions: [Synced], is: [False], means: Failing}
    - {conditions: [Synced], is: [True], means: Ready}
---
- {is: failing, kind: SealedSecret.bitnami.com, status: {observedGeneration: 3}, conditions: [Synced=False]}
