istio:
  source: istio/istio
  # istiod writes their status only with its analysis switched on.
  match:
    groups: [networking.istio.io, security.istio.io, telemetry.istio.io]
    kinds: [VirtualService, DestinationRule, Gateway, Sidecar, EnvoyFilter, PeerAuthentication, RequestAuthentication, Telemetry]
  static: true
istio-bindings:
  source: istio/istio
  # They get a status in some setups, as in ambient mode, and it need not follow the generation.
  match:
    groups: [networking.istio.io, security.istio.io, extensions.istio.io]
    kinds: [WasmPlugin, TrafficExtension, ProxyConfig, WorkloadGroup, WorkloadEntry, AuthorizationPolicy, ServiceEntry]
  whenEmpty: Ready
  ignoreObservedGeneration: true
  rows:
    - {conditions: ["*Accepted", "*WaypointBound", Healthy], is: [False], means: Failing}
  otherwise: Ready
---
- {is: ready, kind: AuthorizationPolicy.security.istio.io}
- {is: failing, kind: AuthorizationPolicy.security.istio.io, conditions: [WaypointAccepted=False]}
- {is: ready, kind: VirtualService.networking.istio.io}
