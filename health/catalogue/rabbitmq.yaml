rabbitmq:
  source: rabbitmq/cluster-operator
  # The generation moves only on success.
  match: {groups: [rabbitmq.com], kinds: [RabbitmqCluster]}
  ignoreObservedGeneration: true
  rows:
    - {conditions: [ReconcileSuccess], is: [False], means: Failing}
    - {conditions: [ReconcileSuccess], is: [Unknown], means: Working}
    - {fields: [status.observedGeneration], below: metadata.generation, ifPresent: true, means: Working}
    - {conditions: [AllReplicasReady], is: [False], reasons: [ScaledToZero], means: Ready}
    - {conditions: [AllReplicasReady, ClusterAvailable], is: ["!True"], means: Working}
    - {conditions: [AllReplicasReady], is: [True], means: Ready}
---
- {is: ready, kind: RabbitmqCluster.rabbitmq.com, conditions: [AllReplicasReady=False/ScaledToZero, ClusterAvailable=False, ReconcileSuccess=True]}
- {is: failing, kind: RabbitmqCluster.rabbitmq.com, status: {observedGeneration: 2}, conditions: [AllReplicasReady=True, ReconcileSuccess=False]}
- {is: working, kind: RabbitmqCluster.rabbitmq.com, status: {observedGeneration: 2}, conditions: [AllReplicasReady=True, ReconcileSuccess=True]}
- {is: failing, kind: RabbitmqCluster.rabbitmq.com, conditions: [AllReplicasReady=True, ClusterAvailable=True, ReconcileSuccess=False/Error]}
- {is: working, kind: RabbitmqCluster.rabbitmq.com, conditions: [AllReplicasReady=True, ClusterAvailable=True, ReconcileSuccess=Unknown]}
