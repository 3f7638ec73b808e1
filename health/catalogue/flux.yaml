flux-static:
  source: fluxcd/notification-controller
  match: {groups: [notification.toolkit.fluxcd.io], kinds: [Alert, Provider]}
  static: true
flux-oci-repositories:
  source: fluxcd/source-controller
  match: {groups: [source.toolkit.fluxcd.io], kinds: [HelmRepository]}
  rows:
    - {fields: [spec.type], is: [oci], means: Ready}
flux-operator:
  source: controlplaneio-fluxcd/flux-operator
  match: {groups: [fluxcd.controlplane.io]}
  rows:
    - {fields: ["metadata.annotations[fluxcd.controlplane.io/reconcile]"], is: [disabled], means: Paused}
flux:
  source: fluxcd/pkg
  match: {groups: ["*.toolkit.fluxcd.io", source.extensions.fluxcd.io, fluxcd.controlplane.io]}
  rows:
    - {conditions: [Stalled], is: [True], means: Stalled}
    # helm-controller leaves Reconciling=True in place when it cannot compose the values.
    - {conditions: [Ready], is: [False], reasons: [ValuesError], means: Failing}
    - {conditions: [Ready], is: [False], reasons: [DependencyNotReady, SourceNotReady, HealthCheckCanceled, Progressing], means: Working}
    - {conditions: [Reconciling], is: [True], reasons: ["!ProgressingWithRetry"], means: Working}
    - {conditions: [Ready], is: [False], means: Failing}
    - {conditions: [Reconciling], is: [True], means: Working}
    - {conditions: [Ready], is: [True], means: Ready}
---
- {is: ready, kind: Alert.notification.toolkit.fluxcd.io}
- {is: ready, kind: HelmRepository.source.toolkit.fluxcd.io, spec: {type: oci}, status: {observedGeneration: -1}}
- {is: paused, kind: ResourceSet.fluxcd.controlplane.io, annotations: {fluxcd.controlplane.io/reconcile: disabled}, conditions: [Ready=True]}
- {is: stalled, kind: HelmRelease.helm.toolkit.fluxcd.io, conditions: [Stalled=True/RetriesExceeded, Ready=False/InstallFailed]}
- {is: failing, kind: HelmRelease.helm.toolkit.fluxcd.io, conditions: [Reconciling=True/Progressing, Ready=False/ValuesError]}
- {is: working, kind: Kustomization.kustomize.toolkit.fluxcd.io, conditions: [Ready=False/DependencyNotReady]}
- {is: working, kind: Kustomization.kustomize.toolkit.fluxcd.io, conditions: [Reconciling=True/Progressing, Ready=False/BuildFailed]}
- {is: failing, kind: GitRepository.source.toolkit.fluxcd.io, conditions: [Reconciling=True/ProgressingWithRetry, Ready=False/NoMatch]}
