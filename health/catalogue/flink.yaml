flink:
  source: apache/flink-kubernetes-operator
  match: {groups: [flink.apache.org], kinds: [FlinkDeployment, FlinkSessionJob]}
  rows:
    - {fields: [status.lifecycleState], is: [FAILED, ROLLED_BACK], means: Failing, message: status.error}
    - {fields: [status.lifecycleState], is: [SUSPENDED], means: Paused}
    # STABLE says that the spec once ran, and stays beside a job that is restarting.
    - {fields: [status.jobManagerDeploymentStatus, status.jobStatus.state], is: [ERROR, FAILING], means: Failing, message: status.error}
    - {fields: [status.jobStatus.state], is: [RESTARTING], means: Working, message: status.error}
    - {fields: [status.lifecycleState], is: [STABLE], means: Ready}
    - {fields: [status.lifecycleState], is: ["*"], means: Working, message: status.error}
---
- {is: working, kind: FlinkDeployment.flink.apache.org, status: {lifecycleState: DEPLOYED}}
- {is: failing, kind: FlinkDeployment.flink.apache.org, status: {lifecycleState: ROLLED_BACK}}
- {is: paused, kind: FlinkSessionJob.flink.apache.org, status: {lifecycleState: SUSPENDED}}
- {is: ready, kind: FlinkSessionJob.flink.apache.org, status: {lifecycleState: STABLE}}
- {is: failing, kind: FlinkDeployment.flink.apache.org, status: {lifecycleState: STABLE, jobManagerDeploymentStatus: ERROR}}
