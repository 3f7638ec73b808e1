cluster-api-static:
  source: kubernetes-sigs/cluster-api
  match: {groups: ["*.cluster.x-k8s.io"], kinds: ["*Template", ClusterResourceSetBinding]}
  static: true
cluster-api-machines:
  source: kubernetes-sigs/cluster-api
  match: {groups: [cluster.x-k8s.io], kinds: [Machine]}
  rows:
    # It has its infrastructure, and is not yet a node.
    - {fields: [status.phase], is: [Provisioned], means: Working}
cluster-api-classes:
  source: kubernetes-sigs/cluster-api
  # RefVersionsUpToDate=False only says that a newer API version exists.
  match: {groups: [cluster.x-k8s.io], kinds: [ClusterClass]}
  rows:
    - {conditions: &variables [VariablesReady, VariablesReconciled], is: [False], means: Failing}
    - {conditions: *variables, is: [True], means: Ready}
    - {conditions: [RefVersionsUpToDate], is: [False], means: Ready}
cluster-api:
  source: kubernetes-sigs/cluster-api
  match: {groups: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io]}
  rows:
    - {conditions: [Paused], is: [True], means: Paused}
    - {fields: [status.phase], is: [Failed], means: Failing, message: status.failureMessage}
    - {conditions: [RollingOut, ScalingUp, ScalingDown, Remediating], is: [True], means: Working}
    - {conditions: [MachinesUpToDate, MachinesSpecUpToDate], is: [False], means: Working}
cluster-api-available:
  source: kubernetes-sigs/cluster-api
  match: {groups: [cluster.x-k8s.io, controlplane.cluster.x-k8s.io], kinds: [Cluster, Machine, MachineDeployment, KubeadmControlPlane]}
  rows:
    - {conditions: &main [Available, Ready], is: [False], reasons: ["*Failed", "*Error"], means: Failing}
    - {conditions: *main, is: ["!True"], means: Working}
    - {conditions: *main, is: [True], means: Ready}
---
- {is: ready, kind: ClusterClass.cluster.x-k8s.io, conditions: [VariablesReady=True, RefVersionsUpToDate=False]}
- {is: ready, kind: Cluster.cluster.x-k8s.io, conditions: [Available=True, WorkerMachinesReady=False]}
- {is: ready, kind: KubeadmConfigTemplate.bootstrap.cluster.x-k8s.io}
- {is: working, kind: Machine.cluster.x-k8s.io, status: {phase: Provisioned}}
- {is: failing, kind: Machine.cluster.x-k8s.io, status: {phase: Failed, failureMessage: no such image}, says: no such image}
- {is: paused, kind: Cluster.cluster.x-k8s.io, conditions: [Available=Unknown, Paused=True]}
- {is: working, kind: MachineDeployment.cluster.x-k8s.io, status: {phase: Running}, conditions: [Available=True, RollingOut=True, Paused=False]}
- {is: working, kind: KubeadmControlPlane.controlplane.cluster.x-k8s.io, conditions: [Available=True, ScalingUp=True]}
- {is: working, kind: KubeadmControlPlane.controlplane.cluster.x-k8s.io, conditions: [Ready=True, MachinesSpecUpToDate=False]}
