flagger:
  source: fluxcd/flagger
  match: {groups: [flagger.app], kinds: [Canary]}
  rows:
    - {fields: [status.phase], is: [Failed], means: Failing}
    - {fields: [status.phase], is: [Waiting, WaitingPromotion], means: Paused}
    - {fields: [status.phase], is: [Initialized, Succeeded], means: Ready}
  otherwise: Working
---
- {is: ready, kind: Canary.flagger.app, status: {phase: Initialized}, conditions: [Promoted=True/Initialized]}
- {is: paused, kind: Canary.flagger.app, status: {phase: WaitingPromotion}}
- {is: failing, kind: Canary.flagger.app, status: {phase: Failed}}
- {is: working, kind: Canary.flagger.app, status: {phase: Progressing}}
