node-maintenance:
  source: medik8s/node-maintenance-operator
  match: {groups: [nodemaintenance.medik8s.io]}
  rows:
    # lastError is never cleared, so it counts only beside this phase.
    - {fields: [status.phase], is: [Failed], means: Failing, message: status.lastError}
    - {fields: [status.phase], is: [Succeeded], means: Ready}
  otherwise: Working
---
- {is: working, kind: NodeMaintenance.nodemaintenance.medik8s.io, status: {phase: Running}}
- {is: ready, kind: NodeMaintenance.nodemaintenance.medik8s.io, status: {phase: Succeeded, lastError: a pod would not leave}}
- {is: failing, kind: NodeMaintenance.nodemaintenance.medik8s.io, status: {phase: Failed, lastError: no lease}, says: no lease}
