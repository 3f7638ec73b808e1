rook:
  source: rook/rook
  match: {groups: [ceph.rook.io], kinds: [CephCluster]}
  rows:
    - {fields: [status.ceph.health], is: [HEALTH_ERR], means: Failing}
    # An external cluster is Connected, and never Ready.
    - {fields: [status.phase], is: [Ready, Connected], means: Ready}
---
- {is: failing, kind: CephCluster.ceph.rook.io, status: {phase: Ready, ceph: {health: HEALTH_ERR}}, conditions: [Ready=True]}
- {is: ready, kind: CephCluster.ceph.rook.io, status: {phase: Connected}, conditions: [Connected=True]}
