# Deny on widgets/
failurePolicy: Ignore
matchConditions:
- expression: '[(has(object.spec) && type(object.spec) == map) ? object.spec : {}].exists(spec,
    has(spec.reconcileAt) || has(spec.reconcileRequestedAt) || has(spec.requestedAt)
    || has(spec.reconcileNow) || has(spec.forceReconcile) || has(spec.forceReconcileAt)
    || has(spec.reconcileTrigger) || has(spec.reconcileNonce) || has(spec.reconcileToken)
    || has(spec.forceAt) || has(spec.resetAt) || has(spec.syncAt) || has(spec.forceSyncAt)
    || has(spec.refreshAt) || has(spec.restartedAt) || has(spec.redeployAt) || !([(has(object.metadata.labels)
    && type(object.metadata.labels) == map) ? object.metadata.labels : {}].exists(labels,
    [(oldObject != null) ? ((has(oldObject.metadata.labels) && type(oldObject.metadata.labels)
    == map) ? oldObject.metadata.labels : {}) : {}].exists(storedLabels, ["statute.dev/child-id"].all(key,
    !(key in storedLabels) || key in labels && labels[key] in [storedLabels[key]])))))
    && !((has(request.namespace) ? request.namespace : "") in ["kube-system"])'
  name: not-plainly-conforming
validations:
- expression: '!(variables.specTriggerSetFound && !variables.terminating)'
  messageExpression: '"spec-trigger/set: " + (variables.triggersSet.join(", ") + "
    is a one-time request, not desired state; " + ("run: " + variables.annotateCommand
    + " " + "reconcile.fluxcd.io/requestedAt" + "=\"$(date +%s)\"") + ", or see specTrigger.allow")
    + " (policy p)"'
  reason: Forbidden
- expression: '!(variables.childIdentityChangedFound && !variables.terminating)'
  messageExpression: '"child-identity/changed: " + (variables.changedKeys.join(",
    ") + " is how the controller finds this object, and would change; " + "keep it,
    or make the change as one of the policy''s childIdentity.writers") + " (policy
    p)"'
  reason: Forbidden
- expression: '!(variables.childIdentityRemovedFound && !variables.terminating)'
  messageExpression: |-
    "child-identity/removed: " + (["statute.dev/child-id"].filter(key, key in variables.storedLabels &&
    !(key in variables.labels)).join(", ") + " is how the controller finds this object, and would be removed; " + "keep it, or make the change as one of the policy's childIdentity.writers") + " (policy p)"
  reason: Forbidden
variables:
- expression: '["reconcileAt","reconcileRequestedAt","requestedAt","reconcileNow","forceReconcile","forceReconcileAt","reconcileTrigger","reconcileNonce","reconcileToken","forceAt","resetAt","syncAt","forceSyncAt","refreshAt","restartedAt","redeployAt"]'
  name: usualTriggers
- expression: '(has(object.spec) && type(object.spec) == map) ? object.spec : {}'
  name: spec
- expression: '(oldObject != null) ? ((has(oldObject.spec) && type(oldObject.spec)
    == map) ? oldObject.spec : {}) : {}'
  name: storedSpec
- expression: |-
    variables.usualTriggers.filter(name, name in variables.spec && !(variables.spec[name] == null ||
    variables.spec[name] == [] || variables.spec[name] == {} || variables.spec[name] == "" ||
    variables.spec[name] == false || variables.spec[name] == 0) && !(name in variables.storedSpec &&
    variables.spec[name] in [variables.storedSpec[name]])).map(name, "spec." + name)
  name: triggersSet
- expression: variables.triggersSet != []
  name: specTriggerSetFound
- expression: '(has(object.metadata.name) && type(object.metadata.name) == string)
    ? object.metadata.name : ""'
  name: objectName
- expression: 'oldObject != null && ((has(oldObject.metadata.deletionTimestamp) &&
    type(oldObject.metadata.deletionTimestamp) == string) ? oldObject.metadata.deletionTimestamp
    : "") != ""'
  name: terminating
- expression: '"kubectl annotate --overwrite " + (((has(request.namespace) ? request.namespace
    : "") == "") ? "" : ("-n " + (has(request.namespace) ? request.namespace : "")
    + " ")) + request.resource.resource + ((request.resource.group == "") ? "" : ("."
    + request.resource.group)) + "/" + (variables.objectName.matches("^[A-Za-z0-9_.:-]+$")
    ? variables.objectName : "NAME")'
  name: annotateCommand
- expression: |-
    (has(request.userInfo.username) ? request.userInfo.username : "") == "system:kube-controller-manager" ||
    (has(request.userInfo.username) ? request.userInfo.username : "").startsWith("system:serviceaccount:kube-system:")
  name: mayRekey
- expression: '!variables.mayRekey'
  name: guarded
- expression: '(has(object.metadata.labels) && type(object.metadata.labels) == map)
    ? object.metadata.labels : {}'
  name: labels
- expression: '(oldObject != null) ? ((has(oldObject.metadata.labels) && type(oldObject.metadata.labels)
    == map) ? oldObject.metadata.labels : {}) : {}'
  name: storedLabels
- expression: |-
    ["statute.dev/child-id"].filter(key, key in variables.storedLabels && key in variables.labels &&
    !(variables.labels[key] in [variables.storedLabels[key]]))
  name: changedKeys
- expression: variables.guarded && variables.changedKeys != []
  name: childIdentityChangedFound
- expression: |-
    variables.guarded && ["statute.dev/child-id"].filter(key, key in variables.storedLabels &&
    !(key in variables.labels)) != []
  name: childIdentityRemovedFound
---
# Warn on widgets/
auditAnnotations:
- key: findings
  valueExpression: '[(((!(variables.reconcileRequestSuspects && variables.reconcileRequestCompanionFound)
    ? "" : "warn") == "") ? "" : ("," + variables.reconcileRequestCompanionRecord))
    + ((variables.specTriggerSetAction == "") ? "" : ("," + variables.specTriggerSetRecord))
    + ((variables.childIdentityChangedAction == "") ? "" : ("," + variables.childIdentityChangedRecord))
    + ((variables.childIdentityRemovedAction == "") ? "" : ("," + variables.childIdentityRemovedRecord))].map(records,
    (records == "") ? "" : ("[" + records.substring(1) + "]"))[0]'
failurePolicy: Ignore
matchConditions:
- expression: '(!(!has(object.metadata.annotations) || [(has(object.metadata.annotations)
    && type(object.metadata.annotations) == map) ? object.metadata.annotations : {}].exists(annotations,
    !(["reconcile.fluxcd.io/forceAt","reconcile.fluxcd.io/resetAt"].exists(key, key
    in annotations)) && !([(oldObject != null) ? ((has(oldObject.metadata.annotations)
    && type(oldObject.metadata.annotations) == map) ? oldObject.metadata.annotations
    : {}) : {}].exists(storedAnnotations, (size(annotations) > 128) ? (annotations
    != storedAnnotations) : (annotations.exists(key, !(key in storedAnnotations) &&
    size(key) <= 317 && key.lowerAscii().matches("^(reconcile\\.fluxcd\\.io/(req[^/]{0,10}|[^/]{0,5}ues[^/]{0,7}|[^/]{0,8}tedat)|reconcile\\.fluxcd\\.io/(fo[^/]{0,7}|[^/]{0,4}rc[^/]{0,5}|[^/]{0,6}eat)|reconcile\\.fluxcd\\.io/(re[^/]{0,7}|[^/]{0,4}se[^/]{0,5}|[^/]{0,6}tat))$")
    && !(key.lowerAscii() in ["reconcile.fluxcd.io/requestedat","reconcile.fluxcd.io/forceat","reconcile.fluxcd.io/resetat","fluxcd.io/reconcileat","kustomize.fluxcd.io/syncat","source.fluxcd.io/syncat","reconcileat"])))))))
    || [(has(object.spec) && type(object.spec) == map) ? object.spec : {}].exists(spec,
    has(spec.reconcileAt) || has(spec.reconcileRequestedAt) || has(spec.requestedAt)
    || has(spec.reconcileNow) || has(spec.forceReconcile) || has(spec.forceReconcileAt)
    || has(spec.reconcileTrigger) || has(spec.reconcileNonce) || has(spec.reconcileToken)
    || has(spec.forceAt) || has(spec.resetAt) || has(spec.syncAt) || has(spec.forceSyncAt)
    || has(spec.refreshAt) || has(spec.restartedAt) || has(spec.redeployAt) || !([(has(object.metadata.labels)
    && type(object.metadata.labels) == map) ? object.metadata.labels : {}].exists(labels,
    [(oldObject != null) ? ((has(oldObject.metadata.labels) && type(oldObject.metadata.labels)
    == map) ? oldObject.metadata.labels : {}) : {}].exists(storedLabels, ["statute.dev/child-id"].all(key,
    !(key in storedLabels) || key in labels && labels[key] in [storedLabels[key]]))))))
    && !((has(request.namespace) ? request.namespace : "") in ["kube-system"])'
  name: not-plainly-conforming
validations:
- expression: '!((!(variables.reconcileRequestSuspects && variables.reconcileRequestCompanionFound)
    ? "" : "warn") == "warn")'
  message: 'reconcile-request/companion: a companion such as forceAt differs from
    the request, so the controller will not act on it; set both to the same value
    in one write (policy p)'
  reason: Forbidden
- expression: '!(variables.specTriggerSetAction == "warn")'
  messageExpression: '"spec-trigger/set: " + (variables.triggersSet.join(", ") + "
    is a one-time request, not desired state; " + ("run: " + variables.annotateCommand
    + " " + "reconcile.fluxcd.io/requestedAt" + "=\"$(date +%s)\"") + ", or see specTrigger.allow")
    + " (policy p)"'
  reason: Forbidden
- expression: '!(variables.childIdentityChangedAction == "warn")'
  messageExpression: '"child-identity/changed: " + (variables.changedKeys.join(",
    ") + " is how the controller finds this object, and would change; " + "keep it,
    or make the change as one of the policy''s childIdentity.writers") + " (policy
    p)"'
  reason: Forbidden
- expression: '!(variables.childIdentityRemovedAction == "warn")'
  messageExpression: |-
    "child-identity/removed: " + (["statute.dev/child-id"].filter(key, key in variables.storedLabels &&
    !(key in variables.labels)).join(", ") + " is how the controller finds this object, and would be removed; " + "keep it, or make the change as one of the policy's childIdentity.writers") + " (policy p)"
  reason: Forbidden
variables:
- expression: '(has(object.metadata.annotations) && type(object.metadata.annotations)
    == map) ? object.metadata.annotations : {}'
  name: annotations
- expression: '(oldObject != null) ? ((has(oldObject.metadata.annotations) && type(oldObject.metadata.annotations)
    == map) ? oldObject.metadata.annotations : {}) : {}'
  name: storedAnnotations
- expression: '["reconcile.fluxcd.io/requestedat","reconcile.fluxcd.io/forceat","reconcile.fluxcd.io/resetat","fluxcd.io/reconcileat","kustomize.fluxcd.io/syncat","source.fluxcd.io/syncat","reconcileat"]'
  name: knownKeys
- expression: |-
    (size(variables.annotations) > 128) ? (variables.annotations != variables.storedAnnotations) : (variables.annotations.exists(key, !(key in variables.storedAnnotations) &&
    size(key) <= 317 && key.lowerAscii().matches("^(reconcile\\.fluxcd\\.io/(req[^/]{0,10}|[^/]{0,5}ues[^/]{0,7}|[^/]{0,8}tedat)|reconcile\\.fluxcd\\.io/(fo[^/]{0,7}|[^/]{0,4}rc[^/]{0,5}|[^/]{0,6}eat)|reconcile\\.fluxcd\\.io/(re[^/]{0,7}|[^/]{0,4}se[^/]{0,5}|[^/]{0,6}tat))$") &&
    !(key.lowerAscii() in variables.knownKeys)))
  name: mayAddTypo
- expression: |-
    !(!has(object.metadata.annotations) || !(["reconcile.fluxcd.io/forceAt","reconcile.fluxcd.io/resetAt"].exists(key, key in variables.annotations)) &&
    !variables.mayAddTypo)
  name: reconcileRequestSuspects
- expression: |-
    ["reconcile.fluxcd.io/forceAt","reconcile.fluxcd.io/resetAt"].exists(key, key in variables.annotations &&
    !(key in variables.storedAnnotations && variables.annotations[key] in [variables.storedAnnotations[key]]) &&
    !("reconcile.fluxcd.io/requestedAt" in variables.annotations && variables.annotations[key] in [variables.annotations["reconcile.fluxcd.io/requestedAt"]]))
  name: reconcileRequestCompanionFound
- expression: '(has(object.metadata.name) && type(object.metadata.name) == string)
    ? object.metadata.name : ""'
  name: objectName
- expression: '(has(object.spec) && type(object.spec) == map) ? object.spec : {}'
  name: spec
- expression: |-
    has(variables.spec.reconcileAt) || has(variables.spec.reconcileRequestedAt) || has(variables.spec.requestedAt) ||
    has(variables.spec.reconcileNow) || has(variables.spec.forceReconcile) || has(variables.spec.forceReconcileAt) ||
    has(variables.spec.reconcileTrigger) || has(variables.spec.reconcileNonce) ||
    has(variables.spec.reconcileToken) || has(variables.spec.forceAt) || has(variables.spec.resetAt) ||
    has(variables.spec.syncAt) || has(variables.spec.forceSyncAt) || has(variables.spec.refreshAt) ||
    has(variables.spec.restartedAt) || has(variables.spec.redeployAt)
  name: specTriggerSuspects
- expression: '["reconcileAt","reconcileRequestedAt","requestedAt","reconcileNow","forceReconcile","forceReconcileAt","reconcileTrigger","reconcileNonce","reconcileToken","forceAt","resetAt","syncAt","forceSyncAt","refreshAt","restartedAt","redeployAt"]'
  name: usualTriggers
- expression: '(oldObject != null) ? ((has(oldObject.spec) && type(oldObject.spec)
    == map) ? oldObject.spec : {}) : {}'
  name: storedSpec
- expression: |-
    variables.usualTriggers.filter(name, name in variables.spec && !(variables.spec[name] == null ||
    variables.spec[name] == [] || variables.spec[name] == {} || variables.spec[name] == "" ||
    variables.spec[name] == false || variables.spec[name] == 0) && !(name in variables.storedSpec &&
    variables.spec[name] in [variables.storedSpec[name]])).map(name, "spec." + name)
  name: triggersSet
- expression: variables.triggersSet != []
  name: specTriggerSetFound
- expression: 'oldObject != null && ((has(oldObject.metadata.deletionTimestamp) &&
    type(oldObject.metadata.deletionTimestamp) == string) ? oldObject.metadata.deletionTimestamp
    : "") != ""'
  name: terminating
- expression: '!(variables.specTriggerSuspects && variables.specTriggerSetFound) ?
    "" : (!variables.terminating ? "deny" : "warn")'
  name: specTriggerSetAction
- expression: '"kubectl annotate --overwrite " + (((has(request.namespace) ? request.namespace
    : "") == "") ? "" : ("-n " + (has(request.namespace) ? request.namespace : "")
    + " ")) + request.resource.resource + ((request.resource.group == "") ? "" : ("."
    + request.resource.group)) + "/" + (variables.objectName.matches("^[A-Za-z0-9_.:-]+$")
    ? variables.objectName : "NAME")'
  name: annotateCommand
- expression: '(has(object.metadata.labels) && type(object.metadata.labels) == map)
    ? object.metadata.labels : {}'
  name: labels
- expression: '(oldObject != null) ? ((has(oldObject.metadata.labels) && type(oldObject.metadata.labels)
    == map) ? oldObject.metadata.labels : {}) : {}'
  name: storedLabels
- expression: |-
    !(["statute.dev/child-id"].all(key, !(key in variables.storedLabels) || key in variables.labels &&
    variables.labels[key] in [variables.storedLabels[key]]))
  name: childIdentitySuspects
- expression: |-
    (has(request.userInfo.username) ? request.userInfo.username : "") == "system:kube-controller-manager" ||
    (has(request.userInfo.username) ? request.userInfo.username : "").startsWith("system:serviceaccount:kube-system:")
  name: mayRekey
- expression: '!variables.mayRekey'
  name: guarded
- expression: |-
    ["statute.dev/child-id"].filter(key, key in variables.storedLabels && key in variables.labels &&
    !(variables.labels[key] in [variables.storedLabels[key]]))
  name: changedKeys
- expression: variables.guarded && variables.changedKeys != []
  name: childIdentityChangedFound
- expression: '!(variables.childIdentitySuspects && variables.childIdentityChangedFound)
    ? "" : (!variables.terminating ? "deny" : "warn")'
  name: childIdentityChangedAction
- expression: |-
    variables.guarded && ["statute.dev/child-id"].filter(key, key in variables.storedLabels &&
    !(key in variables.labels)) != []
  name: childIdentityRemovedFound
- expression: '!(variables.childIdentitySuspects && variables.childIdentityRemovedFound)
    ? "" : (!variables.terminating ? "deny" : "warn")'
  name: childIdentityRemovedAction
- expression: |-
    "{\"policy\":\"p\",\"check\":\"reconcile-request/companion\",\"message\":\"A companion such as forceAt differs from the request, so the controller will not act on it.\",\"action\":\"" + (!(variables.reconcileRequestSuspects &&
    variables.reconcileRequestCompanionFound) ? "" : "warn") + "\",\"advisory\":true" + "}"
  name: reconcileRequestCompanionRecord
- expression: '"{\"policy\":\"p\",\"check\":\"spec-trigger/set\",\"message\":\"A one-time
    request is set in spec.\",\"action\":\"" + variables.specTriggerSetAction + (variables.terminating
    ? "\",\"advisory\":true" : "\",\"advisory\":false") + "}"'
  name: specTriggerSetRecord
- expression: '"{\"policy\":\"p\",\"check\":\"child-identity/changed\",\"message\":\"A
    key by which a controller finds its child is changed.\",\"action\":\"" + variables.childIdentityChangedAction
    + (variables.terminating ? "\",\"advisory\":true" : "\",\"advisory\":false") +
    "}"'
  name: childIdentityChangedRecord
- expression: '"{\"policy\":\"p\",\"check\":\"child-identity/removed\",\"message\":\"A
    key by which a controller finds its child is removed.\",\"action\":\"" + variables.childIdentityRemovedAction
    + (variables.terminating ? "\",\"advisory\":true" : "\",\"advisory\":false") +
    "}"'
  name: childIdentityRemovedRecord
---
# Deny on widgets/status
failurePolicy: Ignore
matchConditions:
- expression: '!(has(object.status) && type(object.status) == map && (has(object.status.observedGeneration)
    ? (object.status.observedGeneration == oldObject.metadata.generation || type(object.status.observedGeneration)
    == int && object.status.observedGeneration >= 1 && object.status.observedGeneration
    <= oldObject.metadata.generation && has(oldObject.status) && type(oldObject.status)
    == map && has(oldObject.status.observedGeneration) && oldObject.status.observedGeneration
    == object.status.observedGeneration || object.status.observedGeneration == string(oldObject.metadata.generation))
    : (has(object.status.conditions[0].observedGeneration) && has(object.status.conditions)
    && type(object.status.conditions) == list && object.status.conditions != [] &&
    type(object.status.conditions[0]) == map)) && (!has(object.status.conditions)
    || size(object.status.conditions) <= 1024 && object.status.conditions.all(condition,
    (has(condition.observedGeneration) ? (condition.observedGeneration == oldObject.metadata.generation)
    : has(object.status.observedGeneration)) || type(condition) != map) || type(object.status.conditions)
    != list)) && !((has(request.namespace) ? request.namespace : "") in ["kube-system"])'
  name: not-plainly-conforming
validations:
- expression: |-
    !(variables.fewConditions && !(variables.notReady || variables.readyCarry) && variables.observedGenerationMissingFound &&
    !variables.terminating)
  message: 'observed-generation/missing: status does not say which generation it describes;
    set it to the generation that the controller read, or if you cannot change the
    controller, add an exception for this check (policy p)'
  reason: Forbidden
- expression: '!(variables.fewConditions && variables.observedGenerationAheadFound
    && !variables.terminating)'
  message: 'observed-generation/ahead: status claims a generation that does not exist
    yet; set it to the generation that the controller read (policy p)'
  reason: Forbidden
variables:
- expression: '(has(object.status) && type(object.status) == map) ? object.status
    : {}'
  name: status
- expression: '(has(oldObject.status) && type(oldObject.status) == map) ? oldObject.status
    : {}'
  name: storedStatus
- expression: |-
    [(has(variables.status.conditions) && type(variables.status.conditions) == list) ? variables.status.conditions : [], (has(variables.storedStatus.conditions) &&
    type(variables.storedStatus.conditions) == list) ? variables.storedStatus.conditions : []]
  name: mainLists
- expression: |-
    size(variables.status) + size(variables.storedStatus) <= 512 && size(variables.mainLists[0]) <= 64 &&
    size(variables.mainLists[1]) <= 64
  name: fewConditions
- expression: '[{"outer":[],"inner":["conditions"],"is":["main","own","slotted","writable"]}].map(path,
    {"is": dyn(path.is), "sides": dyn([[variables.mainLists[0]], [variables.mainLists[1]]])})'
  name: conditionLists
- expression: '["unknown","pending","initializing","starting","creating","provisioning","progressing","inprogress","in_progress","reconciling","updating","deleting","terminating","failed","error","degraded"]'
  name: unsettledPhases
- expression: |-
    ["phase", "state"].exists(key, key in variables.status && type(variables.status[key]) == string &&
    size(variables.status[key]) <= 1024 && [variables.status[key].lowerAscii()].exists(phase, phase == "" ||
    phase in variables.unsettledPhases || phase.matches("(?s)^(?:.*fail.*|.*error.*|.*degraded.*|invalid.*|.*unhealthy.*|.*exceeded|rejected|denied|aborted|.*backoff|.*crash.*|.*time.*out|broken|red)$") &&
    !phase.matches("(?s)^(?:.*fail.*over.*|no.*error.*)$") || phase.matches("(?s)^(?:.*ing|.*pending.*|.*progress.*|wait.*|creating.*|updating.*|upgrading.*|scaling.*|provisioning.*|installing.*|rolling.*|fail.*over.*|.*not.*ready|unready|unavailable|unknown|new|init|queued|requested|submitted)$") &&
    !phase.matches("(?s)^(?:.*running|serving|listening|watching|monitoring|streaming|replicating|passing|existing|.*warning)$")))
  name: hasUnfinishedPhase
- expression: |-
    variables.fewConditions && variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    has(condition.type) && condition.type in ["Ready","Available","Synced","Accepted","Programmed"])))
  name: hasPrimaryReady
- expression: variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items,
    items.exists(condition, type(condition) == map)))
  name: filledLists
- expression: |-
    variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    (has(condition.type) && condition.type in ["Ready","Available","Synced","Accepted","Programmed"] &&
    !(has(condition.status) && condition.status == "True") || has(condition.type) &&
    condition.type in ["Stalled","Reconciling","Degraded","Failed","Error","NotReady"] &&
    has(condition.status) && condition.status == "True")))) || variables.hasUnfinishedPhase ||
    has(variables.status.ready) && variables.status.ready == false || !variables.hasPrimaryReady &&
    variables.filledLists.exists(where, true)
  name: notReady
- expression: |-
    variables.hasPrimaryReady && !(variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    has(condition.type) && condition.type in ["Ready","Available","Synced","Accepted","Programmed"] &&
    !((has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0) >= 1)))))
  name: readyCarry
- expression: |-
    has(variables.status.observedGeneration) ? ((type(variables.status.observedGeneration) == int ||
    type(variables.status.observedGeneration) == double) ? variables.status.observedGeneration : dyn((type(variables.status.observedGeneration) == string &&
    size(variables.status.observedGeneration) <= 20 && variables.status.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(variables.status.observedGeneration) : 0.0)) : 0
  name: observed
- expression: |-
    variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    (has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0) >= 1)))
  name: listsThatCarry
- expression: |-
    !(size(variables.status) + size(variables.storedStatus) <= 512) ? [] : (variables.status.filter(key, !(variables.status[key] == null ||
    variables.status[key] == [] || variables.status[key] == {})))
  name: filledFields
- expression: |-
    variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    "slotted" in where.is && !((has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0) >= 1) &&
    !(where.sides[1].exists(items, condition in items)))))
  name: listsThatLack
- expression: |-
    (has(request.options) && type(request.options) == map) ? ((has(request.options.fieldManager) &&
    type(request.options.fieldManager) == string) ? request.options.fieldManager : "") : ""
  name: fieldManager
- expression: |-
    !(size(variables.status) + size(variables.storedStatus) <= 512) ? [] : (variables.status.filter(key, !(key in variables.storedStatus &&
    variables.status[key] in [variables.storedStatus[key]])) + variables.storedStatus.filter(key, !(key in variables.status)))
  name: changedFields
- expression: |-
    [variables.status, variables.storedStatus].map(side, (has(side.conditions) && type(side.conditions) == list) ? side.conditions : []).map(items, (size(items) > 65) ? items : (items.filter(item, !(type(item) == map &&
    has(item.type) && item.type in ["Reconciling", "Stalled"] && ((has(item.reason) &&
    type(item.reason) == string) ? item.reason : "").startsWith("Statute")))))
  name: theirLists
- expression: |-
    variables.observed < 1 && variables.fieldManager in ["statute", "statute-retrofit"] &&
    !(variables.changedFields.exists(key, !(key in ["observedGeneration", "conditions"]))) &&
    variables.theirLists[0] == variables.theirLists[1]
  name: isRetrofitsOwn
- expression: |-
    variables.fewConditions && (!(variables.observed >= 1) && !(variables.observed == -1 ||
    variables.listsThatCarry.exists(where, true) || variables.filledFields.all(key, false)) ||
    !(variables.observed >= 1) && variables.listsThatLack.exists(where, true)) &&
    variables.status != variables.storedStatus && !variables.isRetrofitsOwn
  name: observedGenerationMissingFound
- expression: 'oldObject != null && ((has(oldObject.metadata.deletionTimestamp) &&
    type(oldObject.metadata.deletionTimestamp) == string) ? oldObject.metadata.deletionTimestamp
    : "") != ""'
  name: terminating
- expression: |-
    has(variables.storedStatus.observedGeneration) ? ((type(variables.storedStatus.observedGeneration) == int ||
    type(variables.storedStatus.observedGeneration) == double) ? variables.storedStatus.observedGeneration : dyn((type(variables.storedStatus.observedGeneration) == string &&
    size(variables.storedStatus.observedGeneration) <= 20 && variables.storedStatus.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(variables.storedStatus.observedGeneration) : 0.0)) : 0
  name: storedObserved
- expression: |-
    variables.observed > oldObject.metadata.generation && variables.observed >= 1 &&
    variables.observed != variables.storedObserved
  name: observedIsAhead
- expression: |-
    variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    [has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0].exists(value, value > oldObject.metadata.generation &&
    !(where.sides[1].exists(items, items.exists(other, type(other) == map && ((has(other.type) &&
    type(other.type) == string) ? other.type : "") in [(has(condition.type) && type(condition.type) == string) ? condition.type : ""] &&
    (has(other.observedGeneration) ? ((type(other.observedGeneration) == int ||
    type(other.observedGeneration) == double) ? other.observedGeneration : dyn((type(other.observedGeneration) == string &&
    size(other.observedGeneration) <= 20 && other.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(other.observedGeneration) : 0.0)) : 0) == value)))))))
  name: listsAhead
- expression: variables.fewConditions && (variables.observedIsAhead || variables.listsAhead
    != [])
  name: observedGenerationAheadFound
---
# Warn on widgets/status
auditAnnotations:
- key: findings
  valueExpression: |-
    [((variables.observedGenerationMissingAction == "") ? "" : ("," + variables.observedGenerationMissingRecord)) + ((variables.observedGenerationAheadAction == "") ? "" : ("," + variables.observedGenerationAheadRecord)) + (((!(variables.observedGenerationSuspects &&
    variables.observedGenerationRegressedFound) ? "" : "warn") == "") ? "" : ("," + variables.observedGenerationRegressedRecord))].map(records, (records == "") ? "" : ("[" + records.substring(1) + "]"))[0]
failurePolicy: Ignore
matchConditions:
- expression: '!(has(object.status) && type(object.status) == map && (has(object.status.observedGeneration)
    ? (object.status.observedGeneration == oldObject.metadata.generation || type(object.status.observedGeneration)
    == int && object.status.observedGeneration >= 1 && object.status.observedGeneration
    <= oldObject.metadata.generation && has(oldObject.status) && type(oldObject.status)
    == map && has(oldObject.status.observedGeneration) && oldObject.status.observedGeneration
    == object.status.observedGeneration || object.status.observedGeneration == string(oldObject.metadata.generation))
    : (has(object.status.conditions[0].observedGeneration) && has(object.status.conditions)
    && type(object.status.conditions) == list && object.status.conditions != [] &&
    type(object.status.conditions[0]) == map)) && (!has(object.status.conditions)
    || size(object.status.conditions) <= 1024 && object.status.conditions.all(condition,
    (has(condition.observedGeneration) ? (condition.observedGeneration == oldObject.metadata.generation)
    : has(object.status.observedGeneration)) || type(condition) != map) || type(object.status.conditions)
    != list)) && (!has(object.status) || !has(oldObject.status) || object.status !=
    oldObject.status) && !((has(request.namespace) ? request.namespace : "") in ["kube-system"])'
  name: not-plainly-conforming
validations:
- expression: '!(variables.observedGenerationMissingAction == "warn")'
  message: 'observed-generation/missing: status does not say which generation it describes;
    set it to the generation that the controller read, or if you cannot change the
    controller, add an exception for this check (policy p)'
  reason: Forbidden
- expression: '!(variables.observedGenerationAheadAction == "warn")'
  message: 'observed-generation/ahead: status claims a generation that does not exist
    yet; set it to the generation that the controller read (policy p)'
  reason: Forbidden
- expression: '!((!(variables.observedGenerationSuspects && variables.observedGenerationRegressedFound)
    ? "" : "warn") == "warn")'
  message: 'observed-generation/regressed: the reported generation falls; write status
    with an optimistic lock (policy p)'
  reason: Forbidden
variables:
- expression: |-
    type(object.status.observedGeneration) == int && object.status.observedGeneration >= 1 &&
    object.status.observedGeneration <= oldObject.metadata.generation && has(oldObject.status) &&
    type(oldObject.status) == map && has(oldObject.status.observedGeneration) &&
    oldObject.status.observedGeneration == object.status.observedGeneration
  name: observedStaysBehind
- expression: |-
    has(object.status.observedGeneration) ? (object.status.observedGeneration == oldObject.metadata.generation ||
    variables.observedStaysBehind || object.status.observedGeneration == string(oldObject.metadata.generation)) : (has(object.status.conditions[0].observedGeneration) &&
    has(object.status.conditions) && type(object.status.conditions) == list && object.status.conditions != [] &&
    type(object.status.conditions[0]) == map)
  name: observedIsSound
- expression: |-
    !has(object.status.conditions) || size(object.status.conditions) <= 1024 && object.status.conditions.all(condition, (has(condition.observedGeneration) ? (condition.observedGeneration == oldObject.metadata.generation) : has(object.status.observedGeneration)) ||
    type(condition) != map) || type(object.status.conditions) != list
  name: conditionsAreCurrent
- expression: |-
    !(has(object.status) && type(object.status) == map && variables.observedIsSound &&
    variables.conditionsAreCurrent)
  name: observedGenerationSuspects
- expression: '(has(object.status) && type(object.status) == map) ? object.status
    : {}'
  name: status
- expression: '(has(oldObject.status) && type(oldObject.status) == map) ? oldObject.status
    : {}'
  name: storedStatus
- expression: |-
    [(has(variables.status.conditions) && type(variables.status.conditions) == list) ? variables.status.conditions : [], (has(variables.storedStatus.conditions) &&
    type(variables.storedStatus.conditions) == list) ? variables.storedStatus.conditions : []]
  name: mainLists
- expression: |-
    size(variables.status) + size(variables.storedStatus) <= 512 && size(variables.mainLists[0]) <= 64 &&
    size(variables.mainLists[1]) <= 64
  name: fewConditions
- expression: |-
    has(variables.status.observedGeneration) ? ((type(variables.status.observedGeneration) == int ||
    type(variables.status.observedGeneration) == double) ? variables.status.observedGeneration : dyn((type(variables.status.observedGeneration) == string &&
    size(variables.status.observedGeneration) <= 20 && variables.status.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(variables.status.observedGeneration) : 0.0)) : 0
  name: observed
- expression: '[{"outer":[],"inner":["conditions"],"is":["main","own","slotted","writable"]}].map(path,
    {"is": dyn(path.is), "sides": dyn([[variables.mainLists[0]], [variables.mainLists[1]]])})'
  name: conditionLists
- expression: |-
    variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    (has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0) >= 1)))
  name: listsThatCarry
- expression: |-
    !(size(variables.status) + size(variables.storedStatus) <= 512) ? [] : (variables.status.filter(key, !(variables.status[key] == null ||
    variables.status[key] == [] || variables.status[key] == {})))
  name: filledFields
- expression: |-
    variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    "slotted" in where.is && !((has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0) >= 1) &&
    !(where.sides[1].exists(items, condition in items)))))
  name: listsThatLack
- expression: |-
    (has(request.options) && type(request.options) == map) ? ((has(request.options.fieldManager) &&
    type(request.options.fieldManager) == string) ? request.options.fieldManager : "") : ""
  name: fieldManager
- expression: |-
    !(size(variables.status) + size(variables.storedStatus) <= 512) ? [] : (variables.status.filter(key, !(key in variables.storedStatus &&
    variables.status[key] in [variables.storedStatus[key]])) + variables.storedStatus.filter(key, !(key in variables.status)))
  name: changedFields
- expression: |-
    [variables.status, variables.storedStatus].map(side, (has(side.conditions) && type(side.conditions) == list) ? side.conditions : []).map(items, (size(items) > 65) ? items : (items.filter(item, !(type(item) == map &&
    has(item.type) && item.type in ["Reconciling", "Stalled"] && ((has(item.reason) &&
    type(item.reason) == string) ? item.reason : "").startsWith("Statute")))))
  name: theirLists
- expression: |-
    variables.observed < 1 && variables.fieldManager in ["statute", "statute-retrofit"] &&
    !(variables.changedFields.exists(key, !(key in ["observedGeneration", "conditions"]))) &&
    variables.theirLists[0] == variables.theirLists[1]
  name: isRetrofitsOwn
- expression: |-
    variables.fewConditions && (!(variables.observed >= 1) && !(variables.observed == -1 ||
    variables.listsThatCarry.exists(where, true) || variables.filledFields.all(key, false)) ||
    !(variables.observed >= 1) && variables.listsThatLack.exists(where, true)) &&
    variables.status != variables.storedStatus && !variables.isRetrofitsOwn
  name: observedGenerationMissingFound
- expression: 'oldObject != null && ((has(oldObject.metadata.deletionTimestamp) &&
    type(oldObject.metadata.deletionTimestamp) == string) ? oldObject.metadata.deletionTimestamp
    : "") != ""'
  name: terminating
- expression: '["unknown","pending","initializing","starting","creating","provisioning","progressing","inprogress","in_progress","reconciling","updating","deleting","terminating","failed","error","degraded"]'
  name: unsettledPhases
- expression: |-
    ["phase", "state"].exists(key, key in variables.status && type(variables.status[key]) == string &&
    size(variables.status[key]) <= 1024 && [variables.status[key].lowerAscii()].exists(phase, phase == "" ||
    phase in variables.unsettledPhases || phase.matches("(?s)^(?:.*fail.*|.*error.*|.*degraded.*|invalid.*|.*unhealthy.*|.*exceeded|rejected|denied|aborted|.*backoff|.*crash.*|.*time.*out|broken|red)$") &&
    !phase.matches("(?s)^(?:.*fail.*over.*|no.*error.*)$") || phase.matches("(?s)^(?:.*ing|.*pending.*|.*progress.*|wait.*|creating.*|updating.*|upgrading.*|scaling.*|provisioning.*|installing.*|rolling.*|fail.*over.*|.*not.*ready|unready|unavailable|unknown|new|init|queued|requested|submitted)$") &&
    !phase.matches("(?s)^(?:.*running|serving|listening|watching|monitoring|streaming|replicating|passing|existing|.*warning)$")))
  name: hasUnfinishedPhase
- expression: |-
    variables.fewConditions && variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    has(condition.type) && condition.type in ["Ready","Available","Synced","Accepted","Programmed"])))
  name: hasPrimaryReady
- expression: variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items,
    items.exists(condition, type(condition) == map)))
  name: filledLists
- expression: |-
    variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    (has(condition.type) && condition.type in ["Ready","Available","Synced","Accepted","Programmed"] &&
    !(has(condition.status) && condition.status == "True") || has(condition.type) &&
    condition.type in ["Stalled","Reconciling","Degraded","Failed","Error","NotReady"] &&
    has(condition.status) && condition.status == "True")))) || variables.hasUnfinishedPhase ||
    has(variables.status.ready) && variables.status.ready == false || !variables.hasPrimaryReady &&
    variables.filledLists.exists(where, true)
  name: notReady
- expression: |-
    variables.hasPrimaryReady && !(variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    has(condition.type) && condition.type in ["Ready","Available","Synced","Accepted","Programmed"] &&
    !((has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0) >= 1)))))
  name: readyCarry
- expression: |-
    !(variables.observedGenerationSuspects && variables.observedGenerationMissingFound) ? "" : (!(variables.terminating ||
    variables.notReady || variables.readyCarry) ? "deny" : "warn")
  name: observedGenerationMissingAction
- expression: |-
    has(variables.storedStatus.observedGeneration) ? ((type(variables.storedStatus.observedGeneration) == int ||
    type(variables.storedStatus.observedGeneration) == double) ? variables.storedStatus.observedGeneration : dyn((type(variables.storedStatus.observedGeneration) == string &&
    size(variables.storedStatus.observedGeneration) <= 20 && variables.storedStatus.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(variables.storedStatus.observedGeneration) : 0.0)) : 0
  name: storedObserved
- expression: |-
    variables.observed > oldObject.metadata.generation && variables.observed >= 1 &&
    variables.observed != variables.storedObserved
  name: observedIsAhead
- expression: |-
    variables.conditionLists.filter(where, variables.fewConditions && where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    [has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0].exists(value, value > oldObject.metadata.generation &&
    !(where.sides[1].exists(items, items.exists(other, type(other) == map && ((has(other.type) &&
    type(other.type) == string) ? other.type : "") in [(has(condition.type) && type(condition.type) == string) ? condition.type : ""] &&
    (has(other.observedGeneration) ? ((type(other.observedGeneration) == int ||
    type(other.observedGeneration) == double) ? other.observedGeneration : dyn((type(other.observedGeneration) == string &&
    size(other.observedGeneration) <= 20 && other.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(other.observedGeneration) : 0.0)) : 0) == value)))))))
  name: listsAhead
- expression: variables.fewConditions && (variables.observedIsAhead || variables.listsAhead
    != [])
  name: observedGenerationAheadFound
- expression: '!(variables.observedGenerationSuspects && variables.observedGenerationAheadFound)
    ? "" : (!variables.terminating ? "deny" : "warn")'
  name: observedGenerationAheadAction
- expression: |-
    variables.fewConditions && (variables.observed >= 1 && variables.observed < variables.storedObserved &&
    variables.storedObserved <= oldObject.metadata.generation || variables.conditionLists.exists(where, where.sides[0].exists(items, items.exists(condition, type(condition) == map &&
    has(condition.observedGeneration) && [has(condition.observedGeneration) ? ((type(condition.observedGeneration) == int ||
    type(condition.observedGeneration) == double) ? condition.observedGeneration : dyn((type(condition.observedGeneration) == string &&
    size(condition.observedGeneration) <= 20 && condition.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(condition.observedGeneration) : 0.0)) : 0].exists(value, value >= 1 &&
    value < oldObject.metadata.generation && !("nested" in where.is) && !(where.sides[1].exists(items, condition in items)) &&
    where.sides[1].exists(items, items.exists(other, type(other) == map && ((has(other.type) &&
    type(other.type) == string) ? other.type : "") in [(has(condition.type) && type(condition.type) == string) ? condition.type : ""] &&
    [has(other.observedGeneration) ? ((type(other.observedGeneration) == int ||
    type(other.observedGeneration) == double) ? other.observedGeneration : dyn((type(other.observedGeneration) == string &&
    size(other.observedGeneration) <= 20 && other.observedGeneration.matches("^-?[0-9]{1,19}$")) ? double(other.observedGeneration) : 0.0)) : 0].exists(was, value >= 1 &&
    value < was && was <= oldObject.metadata.generation))))))))
  name: observedGenerationRegressedFound
- expression: |-
    "{\"policy\":\"p\",\"check\":\"observed-generation/missing\",\"message\":\"Status does not say which generation it describes.\",\"action\":\"" + variables.observedGenerationMissingAction + ((variables.terminating ||
    variables.notReady || variables.readyCarry) ? "\",\"advisory\":true" : "\",\"advisory\":false") + "}"
  name: observedGenerationMissingRecord
- expression: '"{\"policy\":\"p\",\"check\":\"observed-generation/ahead\",\"message\":\"Status
    claims a generation that does not exist yet.\",\"action\":\"" + variables.observedGenerationAheadAction
    + (variables.terminating ? "\",\"advisory\":true" : "\",\"advisory\":false") +
    "}"'
  name: observedGenerationAheadRecord
- expression: |-
    "{\"policy\":\"p\",\"check\":\"observed-generation/regressed\",\"message\":\"The reported generation falls.\",\"action\":\"" + (!(variables.observedGenerationSuspects &&
    variables.observedGenerationRegressedFound) ? "" : "warn") + "\",\"advisory\":true" + "}"
  name: observedGenerationRegressedRecord
