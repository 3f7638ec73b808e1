velero-static:
  source: vmware-tanzu/velero
  match: {groups: [velero.io], kinds: [VolumeSnapshotLocation]}
  static: true
velero-locations:
  source: vmware-tanzu/velero
  match: {groups: [velero.io], kinds: [BackupStorageLocation, BackupRepository]}
  rows:
    - {fields: [status.phase], is: [Unavailable, NotReady], means: Failing}
    - {fields: [status.phase], is: [Available, Ready], means: Ready}
velero-schedules:
  source: vmware-tanzu/velero
  match: {groups: [velero.io], kinds: [Schedule]}
  rows:
    - {fields: [status.phase], is: [FailedValidation], means: Failing}
    - {fields: [status.phase], is: [Enabled], means: Ready}
velero-runs:
  source: vmware-tanzu/velero
  match: {groups: [velero.io], kinds: [Backup, Restore, DataUpload, DataDownload, PodVolumeBackup, PodVolumeRestore]}
  rows:
    - {fields: [status.phase], is: [Failed, PartiallyFailed, FailedValidation, Canceled], means: Stalled, message: status.failureReason}
    - {fields: [status.phase], is: [Completed], means: Ready}
  otherwise: Working
---
- {is: ready, kind: VolumeSnapshotLocation.velero.io}
- {is: failing, kind: BackupStorageLocation.velero.io, status: {phase: Unavailable}}
- {is: stalled, kind: Backup.velero.io, status: {phase: PartiallyFailed}}
- {is: working, kind: Restore.velero.io, status: {phase: FinalizingPartiallyFailed}}
- {is: working, kind: DataUpload.velero.io, status: {phase: Prepared}}
- {is: ready, kind: Backup.velero.io, status: {phase: Completed}}
- {is: ready, kind: Schedule.velero.io, status: {phase: Enabled}}
