gloo:
  source: solo-io/gloo
  # The states are Pending, Accepted, Rejected and Warning, by name or by number, and by the controller's namespace.
  match: {groups: [gloo.solo.io, gateway.solo.io]}
  rows:
    - {fields: &state [status.state, "status.statuses.*.state"], is: [Rejected, Warning, 2, 3], means: Failing}
    - {fields: *state, is: [Pending, 0], means: Working}
    - {fields: *state, is: [Accepted, 1], means: Ready}
---
- {is: failing, kind: VirtualService.gateway.solo.io, status: {statuses: {edge: {state: Rejected}}}}
- {is: working, kind: Upstream.gloo.solo.io, status: {state: 0}}
