vertical-pod-autoscaler:
  source: kubernetes/autoscaler
  # It rests without a recommendation for as long as its pods do not run.
  match: {groups: [autoscaling.k8s.io], kinds: [VerticalPodAutoscaler]}
  whenEmpty: Ready
  rows:
    - {conditions: [ConfigUnsupported], is: [True], means: Failing}
  otherwise: Ready
---
- {is: ready, kind: VerticalPodAutoscaler.autoscaling.k8s.io, conditions: [RecommendationProvided=True]}
- {is: failing, kind: VerticalPodAutoscaler.autoscaling.k8s.io, conditions: [RecommendationProvided=False, ConfigUnsupported=True]}
