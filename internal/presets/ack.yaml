match:
  - groups: [services.k8s.aws, "*.services.k8s.aws"]
rules:
  # ACK reconciles on generation changes only, so no annotation can ask it to.
  reconcileRequest:
    mode: Disabled
    annotation: ""
    aliases: []
    companions: []
    handledField: ""
  specTrigger:
    mode: Disabled
  # Its children are AWS resources.
  childIdentity:
    mode: Disabled
    labels: []
  observedGeneration:
    mode: Warn
    readyConditions: [Ready, ACK.ResourceSynced]
---
# Its status is the only record of the AWS resource that it has created.
discardsStatusErrors: true
