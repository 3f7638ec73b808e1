kueue:
  source: kubernetes-sigs/kueue
  match: {groups: [kueue.x-k8s.io], kinds: [ClusterQueue, LocalQueue, AdmissionCheck]}
  rows:
    - {conditions: [Active], is: [True], means: Ready}
    - {conditions: [Active], is: [False], reasons: [Stopped], means: Paused}
    - {conditions: [Active], is: [False], means: Failing}
kueue-cohorts:
  source: kubernetes-sigs/kueue
  match: {groups: [kueue.x-k8s.io], kinds: [Cohort]}
  whenEmpty: Ready
  otherwise: Ready
---
- {is: ready, kind: Cohort.kueue.x-k8s.io}
- {is: ready, kind: ClusterQueue.kueue.x-k8s.io, conditions: [Active=True/Ready]}
- {is: paused, kind: ClusterQueue.kueue.x-k8s.io, conditions: [Active=False/Stopped]}
- {is: failing, kind: LocalQueue.kueue.x-k8s.io, conditions: [Active=False/ClusterQueueDoesNotExist]}
