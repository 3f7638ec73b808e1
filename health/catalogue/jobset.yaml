jobset:
  source: kubernetes-sigs/jobset
  match: {groups: [jobset.x-k8s.io], kinds: [JobSet]}
  rows:
    - {conditions: [Failed], is: [True], means: Stalled}
    - {conditions: [Completed], is: [True], means: Ready}
    - {conditions: [Suspended], is: [True], means: Paused}
  otherwise: Working
---
- {is: working, kind: JobSet.jobset.x-k8s.io, conditions: [StartupPolicyCompleted=True]}
- {is: stalled, kind: JobSet.jobset.x-k8s.io, conditions: [Failed=True/ReachedMaxRestarts]}
