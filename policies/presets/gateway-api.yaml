match:
  - groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]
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
