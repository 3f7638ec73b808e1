zalando-postgres:
  source: zalando/postgres-operator
  match: {groups: [acid.zalan.do], kinds: [postgresql]}
  rows:
    - {fields: [status.PostgresClusterStatus], is: ["*Failed", Invalid], means: Failing}
    - {fields: [status.PostgresClusterStatus], is: [Running], means: Ready}
  otherwise: Working
---
- {is: working, kind: postgresql.acid.zalan.do, status: {PostgresClusterStatus: Creating}}
- {is: failing, kind: postgresql.acid.zalan.do, status: {PostgresClusterStatus: SyncFailed}}
- {is: ready, kind: postgresql.acid.zalan.do, status: {PostgresClusterStatus: Running}}
