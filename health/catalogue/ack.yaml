ack-static:
  source: aws-controllers-k8s/runtime
  match: {groups: [services.k8s.aws], kinds: [IAMRoleSelector]}
  static: true
ack-exports:
  source: aws-controllers-k8s/runtime
  match: {groups: [services.k8s.aws], kinds: [FieldExport]}
  whenEmpty: Ready
  rows:
    - {conditions: [ACK.Terminal], is: [True], means: Stalled}
    - {conditions: [ACK.Recoverable], is: [True], means: Failing}
  otherwise: Ready
ack:
  source: aws-controllers-k8s/runtime
  match: {groups: [services.k8s.aws, "*.services.k8s.aws"]}
  sharesConditions: true
  givesNoGeneration: true
  rows:
    - {conditions: [ACK.Terminal], is: [True], means: Stalled}
    - {conditions: [ACK.Recoverable], is: [True], means: Failing}
    - {conditions: &done [Ready, ACK.ResourceSynced, ACK.Adopted], is: ["!True"], means: Working}
    - {conditions: *done, is: [True], means: Ready}
  otherwise: Working
---
- {is: ready, kind: FieldExport.services.k8s.aws}
- {is: stalled, kind: Table.dynamodb.services.k8s.aws, conditions: [Ready=False, ACK.Terminal=True]}
- {is: failing, kind: Table.dynamodb.services.k8s.aws, conditions: [ACK.ResourceSynced=Unknown, ACK.Recoverable=True]}
- {is: working, kind: Table.dynamodb.services.k8s.aws, conditions: [ACK.ReferencesResolved=False]}
- {is: working, kind: Table.dynamodb.services.k8s.aws, conditions: [ACK.ResourceSynced=False]}
- {is: ready, kind: Table.dynamodb.services.k8s.aws, conditions: [ACK.ResourceSynced=True, Ready=True]}
- {is: ready, kind: IAMRoleSelector.services.k8s.aws}
- {is: stalled, kind: FieldExport.services.k8s.aws, conditions: [ACK.Terminal=True]}
