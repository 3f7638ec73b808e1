cert-manager-certificates:
  source: cert-manager/cert-manager
  match: {groups: [cert-manager.io], kinds: [Certificate]}
  rows:
    # A certificate whose renewal has failed is still valid.
    - {conditions: [Ready], is: [True], means: Ready}
    - {conditions: [Issuing], is: [False], means: Failing}
    - {conditions: [Issuing], is: [True], means: Working}
cert-manager-requests:
  source: cert-manager/cert-manager
  match: {groups: [cert-manager.io], kinds: [CertificateRequest]}
  rows:
    - {conditions: [Denied, InvalidRequest], is: [True], means: Stalled}
    - {conditions: [Ready], is: [False], reasons: [Failed, Denied], means: Stalled}
    - {conditions: [Ready], is: [True], means: Ready}
    - {conditions: [Ready], is: ["*"], means: Working}
  otherwise: Working
cert-manager-acme:
  source: cert-manager/cert-manager
  match: {groups: [acme.cert-manager.io], kinds: [Order, Challenge]}
  rows:
    - {fields: [status.state], is: [invalid, expired, errored], means: Stalled, message: status.reason}
    - {fields: [status.state], is: [valid], means: Ready}
  otherwise: Working
trust-manager:
  source: cert-manager/trust-manager
  match: {groups: [trust.cert-manager.io], kinds: [Bundle]}
  rows:
    - {conditions: [Synced], is: [False], means: Failing}
    - {conditions: [Synced], is: [True], means: Ready}
---
- {is: ready, kind: Certificate.cert-manager.io, conditions: [Ready=True, Issuing=False/Failed]}
- {is: failing, kind: Certificate.cert-manager.io, conditions: [Ready=False/DoesNotExist, Issuing=False/Failed]}
- {is: working, kind: Certificate.cert-manager.io, conditions: [Issuing=True/DoesNotExist]}
- {is: stalled, kind: CertificateRequest.cert-manager.io, conditions: [Denied=True]}
- {is: stalled, kind: CertificateRequest.cert-manager.io, conditions: [Approved=True, Ready=False/Failed]}
- {is: working, kind: CertificateRequest.cert-manager.io, conditions: [Approved=True]}
- {is: working, kind: CertificateRequest.cert-manager.io, conditions: [Approved=True, Ready=False/Pending]}
- {is: ready, kind: CertificateRequest.cert-manager.io, conditions: [Approved=True, Ready=True/Issued]}
- {is: working, kind: Order.acme.cert-manager.io, status: {state: ready}}
- {is: ready, kind: Order.acme.cert-manager.io, status: {state: valid}}
- {is: stalled, kind: Challenge.acme.cert-manager.io, status: {state: expired, reason: too late}, says: too late}
- {is: failing, kind: Bundle.trust.cert-manager.io, conditions: [Synced=False/SecretTargetsDisabled]}
