kargo-static:
  source: akuity/kargo
  match: {groups: [kargo.akuity.io], kinds: [Freight]}
  static: true
kargo-promotions:
  source: akuity/kargo
  match: {groups: [kargo.akuity.io], kinds: [Promotion]}
  rows:
    - {fields: [status.phase], is: [Failed, Errored, Aborted], means: Stalled}
    - {fields: [status.phase], is: [Succeeded], means: Ready}
  otherwise: Working
kargo-stages:
  source: akuity/kargo
  match: {groups: [kargo.akuity.io], kinds: [Stage]}
  rows:
    # It rests there until something is promoted.
    - {conditions: [Ready], is: [False], reasons: [NoFreight], means: Ready}
    - {fields: [status.health.status], is: [Unhealthy], means: Failing}
    - {conditions: [Reconciling], is: [True], means: Working}
    - {conditions: [Ready], is: [True], means: Ready}
---
- {is: ready, kind: Stage.kargo.akuity.io, conditions: [Ready=False/NoFreight]}
- {is: ready, kind: Freight.kargo.akuity.io}
- {is: working, kind: Promotion.kargo.akuity.io, status: {phase: Running}}
- {is: stalled, kind: Promotion.kargo.akuity.io, status: {phase: Errored}}
- {is: ready, kind: Promotion.kargo.akuity.io, status: {phase: Succeeded}}
