kubeflow-training:
  source: kubeflow/trainer
  match: {groups: [kubeflow.org], kinds: [PyTorchJob, TFJob, MPIJob, XGBoostJob, PaddleJob, JAXJob]}
  rows:
    - {conditions: [Failed], is: [True], means: Stalled}
    - {conditions: [Succeeded], is: [True], means: Ready}
    - {conditions: [Suspended], is: [True], means: Paused}
  otherwise: Working
---
- {is: working, kind: PyTorchJob.kubeflow.org, conditions: [Created=True, Running=True]}
- {is: ready, kind: PyTorchJob.kubeflow.org, conditions: [Created=True, Running=False, Succeeded=True]}
- {is: stalled, kind: TFJob.kubeflow.org, conditions: [Created=True, Failed=True]}
- {is: paused, kind: MPIJob.kubeflow.org, conditions: [Created=True, Suspended=True]}
