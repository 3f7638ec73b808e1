argo-static:
  source: argoproj/argo-workflows
  match: {groups: [argoproj.io], kinds: [AppProject, "*WorkflowTemplate", "*AnalysisTemplate"]}
  static: true
argo-cron:
  source: argoproj/argo-workflows
  match: {groups: [argoproj.io], kinds: [CronWorkflow]}
  whenEmpty: Ready
  rows:
    - {conditions: [SpecError, SubmissionError], is: [True], means: Failing}
  otherwise: Ready
argo-cd:
  source: argoproj/argo-cd
  match: {groups: [argoproj.io], kinds: [Application]}
  rows:
    - {fields: [status.health.status], is: [Degraded], means: Failing, message: status.health.message}
    # These conditions have no status.
    - {fields: ["status.conditions[].type"], is: ["*Error"], means: Failing}
    - {fields: [status.operationState.phase], is: [Running, Terminating], means: Working, message: status.operationState.message}
    - fields: [status.operationState.phase]
      is: [Failed, Error]
      unless: [{field: status.sync.status, is: [Synced]}]
      means: Failing
      message: status.operationState.message
    - fields: [status.health.status, status.sync.status]
      is: [Missing, OutOfSync]
      when: [{field: spec.syncPolicy.automated}]
      unless: [{field: spec.syncPolicy.automated.enabled, is: [false]}]
      means: Working
    # Missing is where an application without automated sync rests.
    - {fields: [status.health.status], is: [Healthy, Suspended, Missing], means: Ready}
    - {fields: [status.health.status], is: ["*"], means: Working, message: status.health.message}
  otherwise: Working
argo-rollouts:
  source: argoproj/argo-rollouts
  match: {groups: [argoproj.io], kinds: [Rollout]}
  rows:
    - {fields: [status.phase], is: [Degraded], means: Failing}
    - {fields: [status.phase], is: [Paused], means: Paused}
    - {fields: [status.phase], is: [Progressing], means: Working}
    - {fields: [status.phase], is: [Healthy], means: Ready}
argo-runs:
  source: argoproj/argo-workflows, argoproj/argo-rollouts
  match: {groups: [argoproj.io], kinds: [Workflow, AnalysisRun, Experiment]}
  rows:
    - {fields: [status.phase], is: [Failed, Error], means: Stalled}
    - {fields: [status.phase], is: [Inconclusive], means: Paused}
    - {fields: [status.phase], is: [Succeeded, Successful], means: Ready}
  otherwise: Working
---
- {is: ready, kind: AppProject.argoproj.io}
- {is: ready, kind: CronWorkflow.argoproj.io}
- {is: failing, kind: Application.argoproj.io, status: {health: {status: Degraded, message: 2 pods crash}}, says: 2 pods crash}
- {is: working, kind: Application.argoproj.io, status: {sync: {status: Unknown}}}
- {is: working, kind: Application.argoproj.io, status: {health: {status: Progressing}}}
- {is: ready, kind: Application.argoproj.io, status: {health: {status: Suspended}}}
- {is: paused, kind: Rollout.argoproj.io, status: {observedGeneration: "3", phase: Paused}, conditions: [Available=True]}
- {is: failing, kind: Rollout.argoproj.io, status: {phase: Degraded}, conditions: [Available=True]}
- {is: working, kind: Rollout.argoproj.io, status: {phase: Progressing}, conditions: [Available=True]}
- {is: ready, kind: Rollout.argoproj.io, status: {phase: Healthy}}
- {is: working, kind: Workflow.argoproj.io, status: {phase: Running}}
- {is: stalled, kind: Workflow.argoproj.io, status: {phase: Failed, message: step two failed}, conditions: [Completed=True], says: step two failed}
- {is: ready, kind: Workflow.argoproj.io, status: {phase: Succeeded}}
- {is: paused, kind: AnalysisRun.argoproj.io, status: {phase: Inconclusive}}
- {is: working, kind: Experiment.argoproj.io, status: {phase: Running}}
- {is: failing, kind: CronWorkflow.argoproj.io, conditions: [SpecError=True]}
- {is: working, kind: Application.argoproj.io, spec: {syncPolicy: {automated: {prune: true}}}, status: {health: {status: Missing}}}
- {is: ready, kind: Application.argoproj.io, status: {health: {status: Missing}}}
- {is: failing, kind: Application.argoproj.io, status: {health: {status: Healthy}, conditions: [{type: ComparisonError}]}}
- {is: failing, kind: Application.argoproj.io, status: {health: {status: Healthy}, sync: {status: OutOfSync}, operationState: {phase: Failed}}}
- {is: ready, kind: Application.argoproj.io, status: {health: {status: Healthy}, sync: {status: Synced}, operationState: {phase: Failed}}}
