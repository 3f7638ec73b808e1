k8up-jobs:
  source: k8up-io/k8up
  # Ready=True says only that the job exists.
  match: {groups: [k8up.io], kinds: [Archive, Backup, Check, Prune, Restore]}
  givesNoGeneration: true
  rows:
    - {conditions: [Completed], is: [True], reasons: [Failed], means: Stalled}
    - {conditions: [Completed], is: [True], means: Ready}
    - {conditions: [Ready], is: [False], reasons: ["*Failed"], means: Failing}
  otherwise: Working
---
- {is: stalled, kind: Check.k8up.io, conditions: [Ready=True, Completed=True/Failed]}
- {is: working, kind: Backup.k8up.io, conditions: [Ready=True, Progressing=True/Started]}
- {is: ready, kind: Backup.k8up.io, conditions: [Ready=True, Completed=True/Succeeded]}
