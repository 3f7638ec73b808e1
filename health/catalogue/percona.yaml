percona-runs:
  source: percona/percona-xtradb-cluster-operator, percona/percona-server-mongodb-operator
  match: {groups: &groups [psmdb.percona.com, pxc.percona.com, ps.percona.com], kinds: ["*Backup", "*Restore"]}
  rows:
    - {fields: [status.state], is: [Failed, Rejected], means: Stalled}
    - {fields: [status.state], is: [Error], means: Failing, message: status.error}
    - {fields: [status.state], is: [Ready, Succeeded], means: Ready}
  otherwise: Working
percona:
  source: percona/percona-xtradb-cluster-operator, percona/percona-server-mongodb-operator
  # An old error stays among the conditions, so only the state counts.
  match: {groups: *groups, kinds: [PerconaServerMongoDB, PerconaXtraDBCluster, PerconaServerMySQL]}
  keepsHistory: true
  rows:
    - {fields: [status.state], is: [error], means: Failing}
    - {fields: [status.state], is: [paused], means: Paused}
    - {fields: [status.state], is: [ready], means: Ready}
  otherwise: Working
percona-postgres:
  source: percona/percona-postgresql-operator
  match: {groups: [pgv2.percona.com], kinds: [PerconaPGCluster]}
  keepsHistory: true
  rows:
    - {fields: [status.state], is: [error], means: Failing}
    - {fields: [status.state], is: [paused], means: Paused}
    - {fields: [status.state], is: [ready], means: Ready}
  otherwise: Working
---
- {is: ready, kind: PerconaServerMongoDB.psmdb.percona.com, status: {state: ready}, conditions: [error=True/ErrorReconcile, initializing=True, ready=True]}
- {is: working, kind: PerconaXtraDBCluster.pxc.percona.com, status: {state: initializing}, conditions: [tls=enabled, ready=True, initializing=True]}
- {is: failing, kind: PerconaXtraDBCluster.pxc.percona.com, status: {state: error}, conditions: [ready=True]}
- {is: paused, kind: PerconaPGCluster.pgv2.percona.com, status: {state: paused}}
- {is: working, kind: PerconaServerMongoDBBackup.psmdb.percona.com, status: {state: running}}
- {is: stalled, kind: PerconaXtraDBClusterBackup.pxc.percona.com, status: {state: Failed}}
