secrets-store-sync:
  source: kubernetes-sigs/secrets-store-sync-controller
  match: {groups: [secret-sync.x-k8s.io]}
  givesNoGeneration: true
  rows:
    - {conditions: &written [SecretCreated, SecretUpdated], is: [False], means: Failing}
    # SecretUpdated is Unknown until there has been something to update.
    - {conditions: *written, is: [True], means: Ready}
  otherwise: Working
---
- {is: ready, kind: SecretSync.secret-sync.x-k8s.io, conditions: [SecretCreated=True, SecretUpdated=Unknown]}
- {is: failing, kind: SecretSync.secret-sync.x-k8s.io, conditions: [SecretCreated=True, SecretUpdated=False]}
- {is: working, kind: SecretSync.secret-sync.x-k8s.io, conditions: [SecretCreated=Unknown, SecretUpdated=Unknown]}
