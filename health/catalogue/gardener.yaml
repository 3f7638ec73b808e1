gardener-extensions:
  source: gardener/gardener
  match: {groups: [operator.gardener.cloud], kinds: [Extension]}
  rows:
    - {conditions: [Installed], is: [False], means: Failing}
    - {conditions: [Installed], is: [True], means: Ready}
  otherwise: Working
gardener:
  source: gardener/gardener
  match: {groups: ["*.gardener.cloud"]}
  rows:
    - fields: &state [status.lastOperation.state]
      is: [Failed]
      # That is retried.
      unless: [{field: "status.lastErrors[].codes[]", is: [ERR_INFRA_RATE_LIMITS_EXCEEDED]}]
      means: Stalled
      message: status.lastOperation.description
    - {fields: *state, is: [Failed, Error, Aborted], means: Failing, message: status.lastOperation.description}
    - {fields: *state, is: [Succeeded], means: Ready}
    - {fields: *state, is: ["*"], means: Working, message: status.lastOperation.description}
---
- {is: failing, kind: Extension.operator.gardener.cloud, conditions: [Installed=False]}
- {is: ready, kind: Extension.operator.gardener.cloud, conditions: [Installed=True, RequiredRuntime=False]}
- {is: stalled, kind: Shoot.core.gardener.cloud, status: {lastOperation: {state: Failed, description: out of retries}}, says: out of retries}
- {is: failing, kind: Worker.extensions.gardener.cloud, status: {lastOperation: {state: Error}}}
- {is: working, kind: Worker.extensions.gardener.cloud, status: {lastOperation: {state: Processing}}}
- {is: ready, kind: Worker.extensions.gardener.cloud, status: {lastOperation: {state: Succeeded}}}
- {is: failing, kind: Shoot.core.gardener.cloud, status: {lastOperation: {state: Failed}, lastErrors: [{codes: [ERR_INFRA_RATE_LIMITS_EXCEEDED]}]}}
