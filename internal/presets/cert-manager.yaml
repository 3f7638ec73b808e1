match:
  - groups: [cert-manager.io, acme.cert-manager.io]
rules:
  # A renewal is requested through status, with cmctl renew.
  reconcileRequest:
    mode: Disabled
    annotation: ""
    aliases: []
    companions: []
    handledField: ""
  specTrigger:
    mode: Disabled
  childIdentity:
    # These tie a CertificateRequest to its Certificate.
    labels: []
    annotations:
      - cert-manager.io/certificate-name
      - cert-manager.io/certificate-revision
    writers:
      users: ["system:serviceaccount:*:*cert-manager"]
  observedGeneration:
    readyConditions: [Ready]
