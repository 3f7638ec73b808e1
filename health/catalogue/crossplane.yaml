crossplane-static:
  source: crossplane/crossplane
  match:
    groups: &groups ["*.crossplane.io", "*.upbound.io"]
    kinds: [Composition, CompositionRevision, Lock, "*ProviderConfig", "*ProviderConfigUsage", EnvironmentConfig, DeploymentRuntimeConfig, ImageConfig]
  static: true
crossplane-packages:
  source: crossplane/crossplane
  match: {groups: [pkg.crossplane.io], kinds: [Provider, Configuration, Function]}
  rows:
    - &paused {fields: ["metadata.annotations[crossplane.io/paused]"], is: [true], means: Paused}
    - {conditions: [Installed, Healthy], is: ["!True"], means: Working}
    - {conditions: [Healthy], is: [True], means: Ready}
  otherwise: Working
crossplane-definitions:
  source: crossplane/crossplane
  match: {groups: [apiextensions.crossplane.io], kinds: ["*ResourceDefinition"]}
  rows:
    - {conditions: [Established, Offered], is: ["!True"], means: Working}
    - {conditions: [Established], is: [True], means: Ready}
  otherwise: Working
crossplane-operations:
  source: crossplane/crossplane
  match: {groups: [ops.crossplane.io]}
  rows:
    - *paused
    - {conditions: [Succeeded], is: [False], means: Stalled}
    - &unsynced {conditions: [Synced], is: [False], reasons: ["!ReconcilePaused"], means: Failing}
    - {conditions: [Succeeded, Scheduling, Watching], is: [True], means: Ready}
  otherwise: Working
crossplane:
  source: crossplane/crossplane
  match: {groups: *groups}
  rows: &resources
    - *paused
    - *unsynced
    - {conditions: [LastAsyncOperation], is: [False], means: Failing}
    - {conditions: [Ready], is: ["!True"], means: Working}
    - {conditions: [Synced], is: ["!True"], means: Working}
    - {conditions: [Ready], is: [True], means: Ready}
    # Synced comes first, and says only that the pass had no error.
    - {conditions: [Synced], is: [True], means: Working}
crossplane-composites:
  source: crossplane/crossplane-runtime
  # Providers and XRDs choose their own groups.
  match: {groups: ["*"], categories: [managed, composite, claim]}
  rows: *resources
---
- {is: ready, kind: ProviderConfig.gcp.upbound.io}
- {is: ready, kind: Composition.apiextensions.crossplane.io}
- {is: working, kind: Provider.pkg.crossplane.io, conditions: [Installed=True]}
- {is: working, kind: Provider.pkg.crossplane.io, conditions: [Installed=True, Healthy=Unknown]}
- {is: ready, kind: Function.pkg.crossplane.io, conditions: [Installed=True, Healthy=True]}
- {is: working, kind: CompositeResourceDefinition.apiextensions.crossplane.io, conditions: [Established=True, Offered=False]}
- {is: ready, kind: CompositeResourceDefinition.apiextensions.crossplane.io, conditions: [Established=True]}
- {is: stalled, kind: Operation.ops.crossplane.io, conditions: [Synced=True, Succeeded=False/PipelineError]}
- {is: ready, kind: Operation.ops.crossplane.io, conditions: [Synced=True, Succeeded=True]}
- {is: working, kind: Topic.pubsub.gcp.upbound.io, conditions: [Synced=True/ReconcileSuccess]}
- {is: failing, kind: Topic.pubsub.gcp.upbound.io, conditions: [Ready=True, Synced=True, LastAsyncOperation=False/ApplyFailure]}
- {is: failing, kind: Topic.pubsub.gcp.upbound.io, conditions: [Ready=True, Synced=False/ReconcileError]}
- {is: ready, kind: Topic.pubsub.gcp.upbound.io, conditions: [Ready=True, Synced=True]}
- {is: paused, kind: Network.platform.example.com, categories: [composite], annotations: {crossplane.io/paused: "true"}, conditions: [Ready=True]}
- {is: working, kind: Network.platform.example.com, categories: [composite], conditions: [Ready=False/Creating, Synced=True]}
