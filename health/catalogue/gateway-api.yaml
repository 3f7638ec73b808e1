gateway-api-static:
  source: kubernetes-sigs/gateway-api
  match: {groups: [gateway.networking.k8s.io], kinds: [ReferenceGrant]}
  static: true
gateway-api:
  source: kubernetes-sigs/gateway-api
  match: {groups: [gateway.networking.k8s.io, gateway.networking.x-k8s.io]}
  rows:
    - {conditions: [Accepted, ResolvedRefs], is: [False], reasons: ["!Pending", "!NotReconciled", "!Waiting"], means: Failing}
    - {conditions: [PartiallyInvalid], is: [True], means: Failing}
    - {conditions: [ResolvedRefs], is: ["!True"], means: Working}
gateway-api-gateways:
  source: kubernetes-sigs/gateway-api
  match: {groups: &groups [gateway.networking.k8s.io, gateway.networking.x-k8s.io], kinds: [Gateway, "*ListenerSet"]}
  rows:
    - {conditions: [Programmed], is: [False], reasons: [Invalid], means: Failing}
    - {conditions: [Programmed], is: [True], means: Ready}
  otherwise: Working
gateway-api-accepted:
  source: kubernetes-sigs/gateway-api
  match: {groups: *groups}
  rows:
    - {conditions: [Accepted], is: ["!True"], means: Working}
    - {conditions: [Accepted], is: [True], means: Ready}
---
- {is: working, kind: Gateway.gateway.networking.k8s.io, conditions: [Accepted=True]}
- {is: ready, kind: Gateway.gateway.networking.k8s.io, conditions: [Accepted=True, Programmed=True]}
- {is: ready, kind: GatewayClass.gateway.networking.k8s.io, conditions: [Accepted=True]}
- {is: ready, kind: ReferenceGrant.gateway.networking.k8s.io}
- is: failing
  kind: GRPCRoute.gateway.networking.k8s.io
  status: {parents: [{conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: "False", reason: BackendNotFound}]}]}
- is: failing
  kind: HTTPRoute.gateway.networking.k8s.io
  status: {parents: [{conditions: [{type: Accepted, status: "True"}, {type: PartiallyInvalid, status: "True", reason: UnsupportedValue}]}]}
- is: working
  kind: HTTPRoute.gateway.networking.k8s.io
  status: {parents: [{conditions: [{type: Accepted, status: "True"}, {type: ResolvedRefs, status: Unknown, reason: Pending}]}]}
