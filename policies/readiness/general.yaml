# The words that controllers commonly use. A word that only one vendor uses belongs in the catalogue.
general:
  match: {groups: ["*"]}
  rows:
    - {conditions: [Stalled], is: [True], means: Stalled}

    # First what outweighs Ready=True.
    - conditions: [Degraded, Failed, Failure, Error, NotReady, Unhealthy, "Invalid*", ErrorOccurred, HasErrors, "Reconcil*Error", "Reconcil*Failed"]
      is: [True]
      means: Failing
    - conditions: &main [Ready, Synced, Available, Accepted, Programmed, Reconciled, Healthy]
      is: ["!True"]
      reasons: &failed ["*Fail*", "*Error*", "Err*", "*Invalid*", "*Denied*", "*Forbidden*", "*Unauthori*", "*Reject*", "*Unsupported*", "*NotAllowed*",
        "*NotPermitted*", "*Conflict*", "*Exceeded*", "*Timeout*", "*TimedOut*", "*Unreachable*", "*NotFound*", "*BackOff*", "*Abort*", "!*Failover*", "!No*Error*", "!NoFail*"]
      means: Failing
    - fields: &phase [status.phase, status.state, status.status, status.health, status.health.status, status.currentState, status.currentStatus,
        status.overallStatus, status.clusterState, status.clusterStatus, status.provisioningState]
      is: ["*Fail*", "*Error*", "*Degraded*", "Invalid*", "*Unhealthy*", "*Exceeded", Rejected, Denied, Aborted, "*BackOff", "*Crash*", "*Time*Out", Broken, Red,
        "!*Fail*Over*", "!No*Error*"]
      means: Failing
    - {fields: *phase, is: [Paused, Suspended, Hibernated], means: Paused}
    - {conditions: *main, is: ["!True"], reasons: ["*Paused", "*Suspended"], means: Paused}
    - {conditions: [Reconciling], is: [True], means: Working}
    # The next row covers these too. They are what reconcile does not take for a refusal.
    - {conditions: *main, is: ["!True"], reasons: ["*ing", "*Progress*", "*Pending*", "*Wait*", "Dependenc*"], means: Working}
    - {conditions: *main, is: ["!True"], means: Working}
    - fields: *phase
      is: ["*ing", "*Pending*", "*Progress*", "Wait*", "Creating*", "Updating*", "Upgrading*", "Scaling*", "Provisioning*", "Installing*", "Rolling*", "Fail*Over*",
        "*Not*Ready", Unready, Unavailable, Unknown, New, Init, Queued, Requested, Submitted,
        "!*Running", "!Serving", "!Listening", "!Watching", "!Monitoring", "!Streaming", "!Replicating", "!Passing", "!Existing", "!*Warning"]
      means: Working
    - {fields: &flag [status.ready, status.healthy], is: [false], means: Working}
    - {conditions: [Ready], is: [True], means: Ready}

    # Then the other ways to report, for a controller that has no Ready.
    - {conditions: &alarm ["*Failed", "*Failure", "*Error", "*Unhealthy", Degraded], is: [True], means: Failing}
    - {conditions: [Progressing], is: [False], reasons: *failed, means: Failing}
    - conditions: &done ["*Ready", "*Available", "*Synced", "*Synchronized", "*Succeeded", "*Successful", "*Healthy", "*Reconciled", "*Deployed", "*Installed",
        "*Applied", "*UpToDate", Accepted, Admitted, Programmed, Provisioned, Configured, Established, Valid, Bound, "Complete*",
        "!*NotReady", "!*Unhealthy", "!*Unavailable", "!Up*Available"]
      is: ["!True"]
      reasons: *failed
      means: Failing
    - {conditions: [Succeeded, Valid], is: [False], means: Failing}
    - {conditions: *done, is: ["!True"], means: Working}
    - conditions: ["*Progressing", "*InProgress", "*Pending", Updating, Upgrading, Installing, Provisioning]
      is: [True]
      reasons: ["!*Available", "!*Complete*", "!*Succe*"]
      means: Working
    - {fields: [status.readyReplicas, status.availableReplicas, status.updatedReplicas], below: spec.replicas, ifPresent: true, means: Working}
    - {fields: [status.numberReady, status.updatedNumberScheduled], below: status.desiredNumberScheduled, ifPresent: true, means: Working}
    - {conditions: *done, is: [True], means: Ready}
    - {conditions: [Paused, Suspended, "Reconcil*Paused"], is: [True], means: Paused}
    - {fields: *phase, is: ["*Ready", "*Running", Active, "Succe*", "Complete*", Healthy, Available, Bound, Deployed, Installed, Provisioned, Synced, Applied, Valid, OK], means: Ready}
    - {fields: *flag, is: [true], means: Ready}

    # Last, signs that are too weak to count beside any of those.
    - {fields: [status.error, status.errorMessage, status.errMsg, status.errorDescription, status.failureMessage, "status.errors[]"], is: ["!false"], means: Failing}
    - {conditions: ["*"], is: [False], reasons: ["*Failed", "*Error", "!No*"], means: Failing}
    - {conditions: *alarm, is: [False], means: Ready}
