match:
  - groups: [external-secrets.io]
    resources: [externalsecrets, clusterexternalsecrets]
exceptions:
  cluster-external-secrets:
    reason: a config written before the preset matched this resource must deny nothing new
    mode: Warn
    resources: [clusterexternalsecrets.external-secrets.io]
rules:
  reconcileRequest:
    annotation: force-sync
    aliases: []
    companions: []
    # It holds the generation and a hash of the metadata.
    handledField: status.syncedResourceVersion
    acknowledgement: Change
  # Its children are Secrets, which no preset intercepts.
  childIdentity:
    mode: Disabled
    labels: []
  observedGeneration:
    # It reports no generation, so a slot that is added by hand would stay empty.
    mode: Warn
    readyConditions: [Ready]
---
otherRequestKeys:
  clusterexternalsecrets: external-secrets.io/force-sync
