strimzi-rebalances:
  source: strimzi/strimzi-kafka-operator
  match: {groups: [kafka.strimzi.io], kinds: [KafkaRebalance]}
  rows:
    - {fields: ["metadata.annotations[strimzi.io/rebalance-template]"], is: [true], means: Ready}
    - {conditions: [New, PendingProposal, Rebalancing], is: [True], means: Working}
    # A proposal waits for someone to approve it.
    - {conditions: [ProposalReady, Stopped], is: [True], means: Paused}
strimzi-pods:
  source: strimzi/strimzi-kafka-operator
  match: {groups: [core.strimzi.io], kinds: [StrimziPodSet]}
  rows:
    - {fields: [status.readyPods, status.currentPods], below: status.pods, means: Working}
    - {fields: [status.pods], is: ["*"], means: Ready}
strimzi:
  source: strimzi/strimzi-kafka-operator
  match: {groups: [kafka.strimzi.io], kinds: [Kafka, KafkaBridge, "KafkaConnect*", "KafkaMirrorMaker*", KafkaRebalance, KafkaTopic, KafkaUser]}
  rows:
    - {conditions: [NotReady], is: [True], reasons: [Creating], means: Working}
    - {conditions: [NotReady], is: [True], means: Failing}
    - {conditions: [Ready], is: [True], means: Ready}
    - {conditions: [ReconciliationPaused], is: [True], means: Paused}
---
- {is: ready, kind: KafkaRebalance.kafka.strimzi.io, annotations: {strimzi.io/rebalance-template: "true"}}
- {is: working, kind: KafkaRebalance.kafka.strimzi.io, status: {observedGeneration: 3}, conditions: [Rebalancing=True]}
- {is: paused, kind: KafkaRebalance.kafka.strimzi.io, conditions: [ProposalReady=True]}
- {is: working, kind: StrimziPodSet.core.strimzi.io, status: {pods: 3, currentPods: 3}}
- {is: working, kind: Kafka.kafka.strimzi.io, conditions: [NotReady=True/Creating]}
