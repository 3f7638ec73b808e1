# Gardener's other groups are served by its own API server, and have no CRDs.
match:
  - groups: [extensions.gardener.cloud, resources.gardener.cloud, operator.gardener.cloud]
rules:
  reconcileRequest:
    annotation: gardener.cloud/operation
    aliases: []
    companions: []
    handledField: ""
    acknowledgement: Removal
    fixedValue: reconcile
  childIdentity:
    mode: Disabled
    labels: []
  observedGeneration:
    # An extension reports Processing before it sets the top level, and a denial would stop it there.
    mode: Warn
    readyConditions: [ResourcesApplied, ResourcesHealthy]
