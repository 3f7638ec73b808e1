keda-static:
  source: kedacore/keda
  match: {groups: [keda.sh], kinds: ["*TriggerAuthentication"]}
  static: true
keda:
  source: kedacore/keda
  match: {groups: [keda.sh], kinds: [ScaledObject, ScaledJob]}
  rows:
    - {conditions: [Ready], is: [True], means: Ready}
    - {conditions: [Paused], is: [True], means: Paused}
    - {conditions: [Ready], is: [False], means: Failing}
keda-events:
  source: kedacore/keda
  match: {groups: [eventing.keda.sh]}
  rows:
    - {conditions: [Active], is: [False], means: Failing}
    - {conditions: [Active], is: [True], means: Ready}
  otherwise: Working
---
- {is: ready, kind: TriggerAuthentication.keda.sh}
- {is: ready, kind: ScaledObject.keda.sh, conditions: [Ready=True, Active=False, Paused=True]}
- {is: paused, kind: ScaledObject.keda.sh, conditions: [Ready=Unknown, Paused=True]}
- {is: failing, kind: ScaledJob.keda.sh, conditions: [Ready=False]}
- {is: ready, kind: CloudEventSource.eventing.keda.sh, conditions: [Active=True]}
- {is: failing, kind: CloudEventSource.eventing.keda.sh, conditions: [Active=False]}
