cloudnative-pg-clusters:
  match: {groups: [postgresql.cnpg.io], kinds: [Cluster]}
  givesNoGeneration: true
  rows:
    - {fields: ["metadata.annotations[cnpg.io/hibernation]"], is: ["on"], means: Paused}
    - {fields: [status.phase], is: ["*unrecoverable*", "Cluster cannot*", "Unable to*", "*invalid*"], means: Failing, message: status.phaseReason}
    - {fields: [status.phase], is: [Cluster in healthy state], means: Ready}
    - {fields: [status.phase], is: ["*"], means: Working, message: status.phaseReason}
  otherwise: Working
cloudnative-pg-backups:
  match: {groups: [postgresql.cnpg.io], kinds: [Backup]}
  rows:
    - {fields: [status.phase], is: [failed], means: Stalled, message: status.error}
    - {fields: [status.phase], is: [walArchivingFailing], means: Failing, message: status.error}
    - {fields: [status.phase], is: [completed], means: Ready}
  otherwise: Working
cloudnative-pg-objects:
  match: {groups: [postgresql.cnpg.io], kinds: [Database, Publication, Subscription]}
  rows:
    - {fields: [status.applied], is: [false], means: Failing}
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
