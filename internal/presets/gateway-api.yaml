match:
  - groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
exceptions:
  undated-status:
    reason: some implementations write Accepted=True with no generation
    mode: Warn
    checks: [observed-generation/missing]
rules:
  # The API defines no way to request a reconcile.
  reconcileRequest:
    mode: Disabled
    annotation: ""
    aliases: []
    companions: []
    handledField: ""
  specTrigger:
    mode: Disabled
  childIdentity:
    # gateway-class-name is absent, because it follows spec.gatewayClassName and
    # the implementation's account, which would have to be a writer, is unknown.
    labels: [gateway.networking.k8s.io/gateway-name]
    children:
      - groups: [""]
        resources: [services]
      - groups: [apps]
        resources: [deployments]
  observedGeneration:
    readyConditions: [Accepted, Programmed, ResolvedRefs, Ready]
---
ownerKeys: [gateway.networking.k8s.io/gateway-name]
