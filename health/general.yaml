# The words that controllers commonly use. A word that only one vendor uses belongs in the catalogue.
#
# Three names stand for fields that are found by their own names:
#   HEADLINES  status.phase, state, status and health, and what a printer column of such a name shows
#   STATES     other fields that are named like a state, such as certificateStatus or job.state
#   COUNTS     counts such as readyReplicas or 1/3, each of which is Short or Complete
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
    - {conditions: ["Complete*", Finished], is: [True], reasons: ["*Failed", "*Error", "!No*", "!*Without*"], means: Failing}
    - fields: [HEADLINES]
      is: &failure ["*Fail*", "*Error*", "*Degraded*", "Invalid*", "*Unhealthy*", "*Exceeded", Rejected, Denied, Aborted, "*BackOff", "*Crash*", "*Time*Out", Broken, Red,
        "!*Fail*Over*", "!No*Error*"]
      means: Failing
    - {fields: [HEADLINES], is: &pause [Paused, Suspended, Hibernated], means: Paused}
    - {conditions: *main, is: ["!True"], reasons: ["*Paused", "*Suspended"], means: Paused}
    - {conditions: [Reconciling], is: [True], means: Working}
    # The next row covers these too. They are what reconcile does not take for a refusal.
    - {conditions: *main, is: ["!True"], reasons: ["*ing", "*Progress*", "*Pending*", "*Wait*", "Dependenc*"], means: Working}
    - {conditions: *main, is: ["!True"], means: Working}
    - fields: [HEADLINES]
      is: &work ["*ing", "*Pending*", "*Progress*", "Wait*", "Creating*", "Updating*", "Upgrading*", "Scaling*", "Provisioning*", "Installing*", "Rolling*", "Fail*Over*",
        "*Not*Ready", Unready, Unavailable, Unknown, New, Init, Queued, Requested, Submitted,
        "!*Running", "!Serving", "!Listening", "!Watching", "!Monitoring", "!Streaming", "!Replicating", "!Passing", "!Existing", "!*Warning"]
      means: Working
    - {fields: &flag [status.ready, status.healthy], is: [false], means: Working}
    - {conditions: ["*Updating", "*Upgrading", "*RollingOut", "*UpdateInProgress", "*UpgradeInProgress", "*RolloutInProgress"], is: [True], means: Working}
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
    - {conditions: ["*Progressing", "*InProgress", "*Pending", Installing, Provisioning], is: [True], reasons: ["!*Available", "!*Complete*", "!*Succe*"], means: Working}
    - {fields: [COUNTS], is: [Short], means: Working}
    - {conditions: *done, is: [True], means: Ready}
    - {conditions: [Paused, Suspended, "Reconcil*Paused"], is: [True], means: Paused}
    - fields: [HEADLINES]
      is: &finished ["*Ready", "*Running", Active, "Succe*", "Complete*", Healthy, Available, Bound, Deployed, Installed, Provisioned, Synced, Applied, Valid, OK,
        Reconciled, Serving, Online, Operational, Established, Accepted, Connected, Stable, Green, Done, Exists, Enabled, Issued, InSync, UpToDate, Synchronized,
        Published, Admitted, Programmed, Registered]
      means: Ready
    - {fields: *flag, is: [true], means: Ready}

    # Last, signs that are too weak to count beside any of those.
    - {fields: [STATES], is: *failure, means: Failing}
    - {fields: [status.error, status.errorMessage, status.errMsg, status.errorDescription, status.failureMessage, "status.errors[]"], is: ["!false"], means: Failing}
    - {conditions: ["*"], is: [False], reasons: ["*Failed", "*Error", "!No*"], means: Failing}
    - {fields: [STATES], is: *work, means: Working}
    - {fields: [STATES], is: *pause, means: Paused}
    - {fields: [HEADLINES], is: ["*"], means: Unclear}
    - {fields: [STATES], is: *finished, means: Ready}
    - {fields: [STATES], is: ["*"], means: Unclear}
    - {fields: [COUNTS], is: [Complete], means: Ready}
