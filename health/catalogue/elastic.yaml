elasticsearch:
  source: elastic/cloud-on-k8s
  match: {groups: [elasticsearch.k8s.elastic.co], kinds: [Elasticsearch]}
  rows:
    - {fields: [status.phase], is: [Invalid, Stalled], means: Failing}
    - {fields: [status.phase], is: ["!Ready"], means: Working}
    - {fields: [status.health], is: [red], means: Failing}
    # One node has nowhere to put replicas, and stays yellow.
    - {fields: [status.health], is: [green, yellow], means: Ready}
  otherwise: Working
elastic:
  source: elastic/cloud-on-k8s
  match: {groups: ["*.k8s.elastic.co"], kinds: [Kibana, ApmServer, Beat, Agent, EnterpriseSearch, Logstash, ElasticMapsServer]}
  rows:
    - {fields: [status.health], is: [green], means: Ready}
  otherwise: Working
---
- {is: working, kind: Elasticsearch.elasticsearch.k8s.elastic.co, status: {phase: ApplyingChanges, health: green}}
- {is: failing, kind: Elasticsearch.elasticsearch.k8s.elastic.co, status: {phase: Ready, health: red}}
- {is: failing, kind: Elasticsearch.elasticsearch.k8s.elastic.co, status: {phase: Invalid}}
- {is: ready, kind: Elasticsearch.elasticsearch.k8s.elastic.co, status: {phase: Ready, health: yellow}}
- {is: working, kind: Kibana.kibana.k8s.elastic.co, status: {health: red}}
- {is: working, kind: Beat.beat.k8s.elastic.co, status: {health: yellow}}
- {is: ready, kind: Kibana.kibana.k8s.elastic.co, status: {health: green}}
- {is: working, kind: Logstash.logstash.k8s.elastic.co, status: {health: red}}
