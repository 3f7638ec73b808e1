cloudnative-pg-clusters:
  source: cloudnative-pg/cloudnative-pg
  match: {groups: [postgresql.cnpg.io], kinds: [Cluster]}
  givesNoGeneration: true
  rows:
    - {fields: ["metadata.annotations[cnpg.io/hibernation]"], is: ["on"], means: Paused}
    - {fields: [status.phase], is: ["*unrecoverable*", "Cluster cannot*", "Unable to*", "*invalid*"], means: Failing, message: status.phaseReason}
    - {fields: [status.phase], is: [Waiting for user action], means: Paused, message: status.phaseReason}
    - {fields: [status.readyInstances], below: spec.instances, ifPresent: true, means: Working}
    - {fields: [status.phase], is: [Cluster in healthy state], means: Ready}
    - {fields: [status.phase], is: ["*"], means: Working, message: status.phaseReason}
  otherwise: Working
cloudnative-pg-backups:
  source: cloudnative-pg/cloudnative-pg
  match: {groups: [postgresql.cnpg.io], kinds: [Backup]}
  rows:
    - {fields: [status.phase], is: [failed], means: Stalled, message: status.error}
    - {fields: [status.phase], is: [walArchivingFailing, invalid backup definition], means: Failing, message: status.error}
    - {fields: [status.phase], is: [completed], means: Ready}
  otherwise: Working
cloudnative-pg-schedules:
  source: cloudnative-pg/cloudnative-pg
  match: {groups: [postgresql.cnpg.io], kinds: [ScheduledBackup]}
  rows:
    - {fields: [status.error], is: ["*"], means: Failing}
    - {fields: [status.lastCheckTime], is: ["*"], means: Ready}
cloudnative-pg-poolers:
  source: cloudnative-pg/cloudnative-pg
  match: {groups: [postgresql.cnpg.io], kinds: [Pooler]}
  rows:
    - {fields: [status.phase], is: [failed], means: Failing}
    - {fields: [status.phase], is: [paused], means: Paused}
    - {fields: [status.phase], is: [inactive], means: Working}
    - {fields: [status.phase], is: [active], means: Ready}
cloudnative-pg-objects:
  source: cloudnative-pg/cloudnative-pg
  # Their generation moves only on success.
  match: {groups: [postgresql.cnpg.io], kinds: [Database, DatabaseRole, Publication, Subscription]}
  ignoreObservedGeneration: true
  rows:
    - {fields: [status.applied], is: [false], means: Failing}
    - {fields: [status.observedGeneration], below: metadata.generation, ifPresent: true, means: Working}
    - {fields: [status.applied], is: [true], means: Ready}
---
- {is: paused, kind: Cluster.postgresql.cnpg.io, annotations: {cnpg.io/hibernation: "on"}, conditions: [Ready=False]}
- {is: working, kind: Cluster.postgresql.cnpg.io, status: {phase: Setting up primary}}
- {is: failing, kind: Cluster.postgresql.cnpg.io, status: {phase: Unable to create required cluster objects, phaseReason: over quota}, says: over quota}
- {is: ready, kind: Cluster.postgresql.cnpg.io, status: {phase: Cluster in healthy state}}
- {is: working, kind: Backup.postgresql.cnpg.io, status: {phase: started}}
- {is: stalled, kind: Backup.postgresql.cnpg.io, status: {phase: failed, error: no such bucket}, says: no such bucket}
- {is: failing, kind: Backup.postgresql.cnpg.io, status: {phase: walArchivingFailing}}
- {is: ready, kind: Backup.postgresql.cnpg.io, status: {phase: completed}}
- {is: failing, kind: Database.postgresql.cnpg.io, status: {applied: false, message: no such role}, says: no such role}
- {is: ready, kind: Database.postgresql.cnpg.io, status: {applied: true}}
- {is: working, kind: Database.postgresql.cnpg.io, status: {applied: true, observedGeneration: 2}}
- {is: failing, kind: DatabaseRole.postgresql.cnpg.io, status: {applied: false, observedGeneration: 2}}
- {is: working, kind: Cluster.postgresql.cnpg.io, spec: {instances: 3}, status: {phase: Cluster in healthy state, readyInstances: 2}}
- {is: paused, kind: Cluster.postgresql.cnpg.io, status: {phase: Waiting for user action}}
- {is: failing, kind: Backup.postgresql.cnpg.io, status: {phase: invalid backup definition}}
- {is: working, kind: Pooler.postgresql.cnpg.io, status: {phase: inactive}}
- {is: ready, kind: ScheduledBackup.postgresql.cnpg.io, status: {lastCheckTime: "2026-01-01T00:00:00Z"}}
- {is: paused, kind: ScheduledBackup.postgresql.cnpg.io, spec: {suspend: true}}
