olm-subscriptions:
  source: operator-framework/operator-lifecycle-manager
  match: {groups: [operators.coreos.com], kinds: [Subscription]}
  rows:
    - {conditions: ["*Failed", CatalogSourcesUnhealthy], is: [True], means: Failing}
    - {fields: [status.state], is: [UpgradeFailed], means: Failing}
    - {conditions: [BundleUnpacking], is: [True], means: Working}
    # The installed version goes on running until someone approves the next.
    - {conditions: [InstallPlanPending], is: [True], reasons: [RequiresApproval], when: [{field: status.installedCSV}], means: Ready}
    - {conditions: [InstallPlanPending], is: [True], reasons: [RequiresApproval], means: Paused}
    - {conditions: [InstallPlanPending], is: [True], means: Working}
    - {fields: [status.state], is: [AtLatestKnown], means: Ready}
  otherwise: Working
olm-installs:
  source: operator-framework/operator-lifecycle-manager
  match: {groups: [operators.coreos.com], kinds: [InstallPlan, ClusterServiceVersion]}
  rows:
    - {fields: [status.phase], is: [Failed], means: Failing}
    - {fields: [status.phase], is: [RequiresApproval], means: Paused}
    - {fields: [status.phase], is: [Complete, Succeeded], means: Ready}
    - {fields: [status.phase], is: ["*"], means: Working}
olm-catalogs:
  source: operator-framework/operator-lifecycle-manager
  match: {groups: [operators.coreos.com], kinds: [CatalogSource]}
  rows:
    - {fields: [status.connectionState.lastObservedState], is: [READY], means: Ready}
  otherwise: Working
---
- {is: working, kind: Subscription.operators.coreos.com, conditions: [CatalogSourcesUnhealthy=False]}
- {is: working, kind: Subscription.operators.coreos.com, conditions: [BundleUnpacking=True, InstallPlanPending=True/RequiresApproval]}
- {is: paused, kind: Subscription.operators.coreos.com, status: {state: UpgradePending}, conditions: [InstallPlanPending=True/RequiresApproval]}
- {is: failing, kind: Subscription.operators.coreos.com, status: {state: AtLatestKnown}, conditions: [ResolutionFailed=True]}
- {is: failing, kind: Subscription.operators.coreos.com, status: {state: UpgradeFailed}}
- {is: ready, kind: Subscription.operators.coreos.com, status: {state: AtLatestKnown}}
- {is: paused, kind: InstallPlan.operators.coreos.com, status: {phase: RequiresApproval}}
- {is: ready, kind: InstallPlan.operators.coreos.com, status: {phase: Complete}}
- {is: working, kind: ClusterServiceVersion.operators.coreos.com, status: {phase: InstallReady}}
- {is: failing, kind: ClusterServiceVersion.operators.coreos.com, status: {phase: Failed}}
- {is: working, kind: CatalogSource.operators.coreos.com, status: {connectionState: {lastObservedState: CONNECTING}}}
- {is: ready, kind: CatalogSource.operators.coreos.com, status: {connectionState: {lastObservedState: READY}}}
- {is: working, kind: Subscription.operators.coreos.com, status: {state: AtLatestKnown}, conditions: [InstallPlanPending=True/Installing]}
- {is: ready, kind: Subscription.operators.coreos.com, status: {state: UpgradePending, installedCSV: v1}, conditions: [InstallPlanPending=True/RequiresApproval]}
