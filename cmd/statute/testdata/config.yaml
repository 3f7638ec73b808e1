# Every field of statute.dev/v1alpha1. Later releases must read this file as it is.
apiVersion: statute.dev/v1alpha1
kind: Config
maxMode: Enforce
exempt: {users: ["system:serviceaccount:velero:*"], groups: [on-call]}
namespaceSelector:
  matchLabels: {tier: apps}
  matchExpressions: [{key: legacy, operator: NotIn, values: ["true"]}]
audit: {all: false}
defaults:
  rules:
    observedGeneration: {mode: Warn}
policies:
  flux: {preset: flux, enabled: false}
  widgets:
    mode: Enforce
    match:
      - groups: [example.com]
        resources: ["widget*"]
      - categories: [shop]
        crdSelector: {matchLabels: {team: shop}}
    namespaces: {include: ["*"], exclude: ["lab-*"]}
    exempt: {users: [zoë], groups: []}
    rules:
      reconcileRequest:
        annotation: example.com/run
        aliases: [run]
        companions: [example.com/force]
        handledField: status.lastRun
        values: RFC3339
      specTrigger: {fields: [spec.again], allow: [spec.syncAt]}
      childIdentity:
        labels: [example.com/id]
        annotations: [example.com/slot]
        controllerRef: true
        children: [{groups: [""], resources: [configmaps]}]
        writers: {users: [operator], groups: [repair], fieldManagers: [mover]}
      observedGeneration: {require: Both, readyConditions: [Ready], stampFrom: TopLevel}
      statusChurn: {damp: true, heartbeats: [status.seenAt], maxHold: 90s}
      dependsOn: {path: spec.dependsOn, lockstepLabel: example.com/version}
