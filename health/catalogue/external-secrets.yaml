external-secrets-syncs:
  source: external-secrets/external-secrets
  match: {groups: [external-secrets.io], kinds: [ExternalSecret]}
  rows:
    - {conditions: [Ready], is: [False], means: Failing}
    # It starts with the generation. A secret that is never refreshed keeps the first.
    - fields: [status.syncedResourceVersion]
      below: metadata.generation
      ifPresent: true
      unless: [{field: spec.refreshPolicy, is: [CreatedOnce]}, {field: spec.refreshInterval, is: ["0", 0s, 0m, 0h, 0h0m0s]}]
      means: Working
external-secrets:
  source: external-secrets/external-secrets
  match: {groups: [external-secrets.io]}
  givesNoGeneration: true
  rows:
    - {conditions: [Ready], is: [False], means: Failing}
    - {conditions: [PartiallyReady, NotReady], is: [True], means: Failing}
    - {conditions: [Ready], is: [True], means: Ready}
---
- {is: failing, kind: ExternalSecret.external-secrets.io, conditions: [Ready=False/SecretMissing]}
- {is: failing, kind: ClusterExternalSecret.external-secrets.io, conditions: [PartiallyReady=True]}
- {is: working, kind: ExternalSecret.external-secrets.io, status: {syncedResourceVersion: 2-5f9c}, conditions: [Ready=True]}
- {is: ready, kind: ExternalSecret.external-secrets.io, status: {syncedResourceVersion: 3-5f9c}, conditions: [Ready=True]}
- {is: ready, kind: ExternalSecret.external-secrets.io, spec: {refreshPolicy: CreatedOnce}, status: {syncedResourceVersion: 1-5f9c}, conditions: [Ready=True]}
