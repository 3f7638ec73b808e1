volume-snapshots:
  source: kubernetes-csi/external-snapshotter
  match: {groups: [snapshot.storage.k8s.io, groupsnapshot.storage.k8s.io], kinds: ["Volume*Snapshot", "Volume*SnapshotContent"]}
  rows:
    - {fields: [status.readyToUse], is: [true], means: Ready}
    - {fields: [status.error.message], is: ["*"], means: Failing}
  otherwise: Working
---
- {is: working, kind: VolumeSnapshot.snapshot.storage.k8s.io, status: {readyToUse: false}}
- {is: failing, kind: VolumeSnapshotContent.snapshot.storage.k8s.io, status: {readyToUse: false, error: {message: no such claim}}, says: no such claim}
- {is: ready, kind: VolumeSnapshot.snapshot.storage.k8s.io, status: {readyToUse: true}}
- {is: working, kind: VolumeGroupSnapshot.groupsnapshot.storage.k8s.io, status: {readyToUse: false}}
