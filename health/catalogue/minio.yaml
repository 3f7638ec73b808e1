minio:
  source: minio/operator
  match: {groups: [minio.min.io], kinds: [Tenant]}
  rows:
    # Red is a tenant that is offline or cannot write, as a new one is too.
    - {fields: [status.healthStatus], is: [red], when: [{field: status.currentState, is: [Initialized]}], means: Working, message: status.healthMessage}
    - {fields: [status.currentState], is: [Initialized], means: Ready}
    - {fields: [status.currentState], is: ["* not *", "*already exists*", "Different versions*"], means: Failing}
    - {fields: [status.currentState], is: ["*"], means: Working}
  otherwise: Working
minio-bindings:
  source: minio/operator
  match: {groups: [sts.min.io], kinds: [PolicyBinding]}
  whenEmpty: Ready
  otherwise: Ready
---
- {is: ready, kind: PolicyBinding.sts.min.io}
- {is: working, kind: Tenant.minio.min.io, status: {currentState: Initialized, healthStatus: red}}
- {is: working, kind: Tenant.minio.min.io, status: {currentState: Restarting MinIO}}
- {is: failing, kind: Tenant.minio.min.io, status: {currentState: Statefulset not controlled by operator}}
- {is: ready, kind: Tenant.minio.min.io, status: {currentState: Initialized}}
