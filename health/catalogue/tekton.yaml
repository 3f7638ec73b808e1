tekton-static:
  source: tektoncd/pipeline
  match: {groups: [tekton.dev, triggers.tekton.dev], kinds: [Task, Pipeline, StepAction, "*TriggerBinding", TriggerTemplate, Trigger]}
  static: true
tekton:
  source: tektoncd/pipeline
  match: {groups: [tekton.dev], kinds: ["*Run"]}
  rows:
    - {conditions: [Succeeded], is: [False], means: Stalled}
    - {conditions: [Succeeded], is: [Unknown], reasons: [PipelineRunPending, TaskRunPending], means: Paused}
    - {conditions: [Succeeded], is: [True], means: Ready}
---
- {is: ready, kind: TriggerTemplate.triggers.tekton.dev}
- {is: stalled, kind: TaskRun.tekton.dev, conditions: [Succeeded=False/Failed]}
- {is: paused, kind: PipelineRun.tekton.dev, conditions: [Succeeded=Unknown/PipelineRunPending]}
- {is: paused, kind: TaskRun.tekton.dev, conditions: [Succeeded=Unknown/TaskRunPending]}
