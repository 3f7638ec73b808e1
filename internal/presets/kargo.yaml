match:
  - groups: [kargo.akuity.io]
rules:
  reconcileRequest:
    annotation: kargo.akuity.io/refresh
    aliases: []
    companions: []
    handledField: status.lastHandledRefresh
  # Its own mutating webhook sets its labels, inside a user's request.
  childIdentity:
    mode: Disabled
    labels: []
  observedGeneration:
    # Several controllers write one status, and none of them was run.
    mode: Warn
    readyConditions: [Ready]
