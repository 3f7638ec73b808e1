ray-jobs:
  source: ray-project/kuberay
  match: {groups: [ray.io], kinds: [RayJob]}
  rows:
    - {fields: [status.jobDeploymentStatus], is: ["*Failed"], means: Stalled}
    - {fields: [status.jobDeploymentStatus], is: [Suspended], means: Paused}
    - {fields: [status.jobStatus], is: [FAILED], when: [{field: status.jobDeploymentStatus, is: [Complete]}], means: Stalled}
    - {fields: [status.jobDeploymentStatus], is: [Complete], means: Ready}
  otherwise: Working
ray-cron:
  source: ray-project/kuberay
  match: {groups: [ray.io], kinds: [RayCronJob]}
  whenEmpty: Ready
  otherwise: Ready
---
- {is: ready, kind: RayCronJob.ray.io}
- {is: stalled, kind: RayJob.ray.io, status: {jobDeploymentStatus: Complete, jobStatus: FAILED}}
- {is: working, kind: RayJob.ray.io, status: {jobDeploymentStatus: Running}}
- {is: stalled, kind: RayJob.ray.io, status: {jobDeploymentStatus: Failed, message: exit code 1}, says: exit code 1}
- {is: paused, kind: RayJob.ray.io, status: {jobDeploymentStatus: Suspended}}
- {is: ready, kind: RayJob.ray.io, status: {jobDeploymentStatus: Complete}}
