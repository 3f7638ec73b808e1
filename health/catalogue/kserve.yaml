kserve-runtimes:
  source: kserve/kserve
  match: {groups: [serving.kserve.io], kinds: ["*ServingRuntime"]}
  static: true
kserve:
  source: kserve/kserve
  # The generation is a child's.
  match: {groups: [serving.kserve.io], kinds: [InferenceService]}
  ignoreObservedGeneration: true
  rows:
    - {conditions: [Stopped], is: [True], means: Paused}
    - {fields: [status.modelStatus.transitionStatus], is: [BlockedByFailedLoad, InvalidSpec], means: Failing, message: status.modelStatus.lastFailureInfo.message}
    - {conditions: ["*Ready"], is: [False], reasons: [RevisionFailed], means: Failing}
    - {fields: [status.modelStatus.transitionStatus], is: [InProgress], means: Working}
    - {conditions: [Ready], is: [True], means: Ready}
---
- {is: ready, kind: ClusterServingRuntime.serving.kserve.io}
- {is: ready, kind: InferenceService.serving.kserve.io, status: {observedGeneration: 7}, conditions: [Ready=True]}
- {is: failing, kind: InferenceService.serving.kserve.io, status: {modelStatus: {transitionStatus: BlockedByFailedLoad}}, conditions: [Ready=True]}
- {is: failing, kind: InferenceService.serving.kserve.io, conditions: [Ready=False, PredictorReady=False/RevisionFailed]}
- {is: paused, kind: InferenceService.serving.kserve.io, conditions: [Ready=False, Stopped=True]}
