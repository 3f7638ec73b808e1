knative-serving:
  source: knative/serving
  # Work is Unknown here, so False is always a failure.
  match: {groups: [serving.knative.dev]}
  rows:
    - {conditions: [Ready], is: [False], means: Failing}
    - {conditions: [Ready], is: [True], means: Ready}
---
- {is: failing, kind: Service.serving.knative.dev, conditions: [Ready=False/RevisionMissing]}
- {is: failing, kind: Revision.serving.knative.dev, conditions: [Ready=False/ContainerMissing]}
