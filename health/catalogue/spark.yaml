spark:
  source: kubeflow/spark-operator
  match: {groups: [sparkoperator.k8s.io], kinds: [SparkApplication]}
  rows:
    - {fields: &state [status.applicationState.state], is: [FAILED], means: Stalled, message: status.applicationState.errorMessage}
    - {fields: *state, is: [SUBMISSION_FAILED, FAILING], means: Failing, message: status.applicationState.errorMessage}
    - {fields: *state, is: [SUSPENDED], means: Paused}
    # A streaming job never completes.
    - {fields: *state, is: [RUNNING, COMPLETED], means: Ready}
  otherwise: Working
---
- {is: working, kind: SparkApplication.sparkoperator.k8s.io, status: {applicationState: {state: SUBMITTED}}}
- {is: failing, kind: SparkApplication.sparkoperator.k8s.io, status: {applicationState: {state: SUBMISSION_FAILED}}}
- {is: stalled, kind: SparkApplication.sparkoperator.k8s.io, status: {applicationState: {state: FAILED, errorMessage: driver died}}, says: driver died}
- {is: paused, kind: SparkApplication.sparkoperator.k8s.io, status: {applicationState: {state: SUSPENDED}}}
- {is: ready, kind: SparkApplication.sparkoperator.k8s.io, status: {applicationState: {state: RUNNING}}}
