kubevirt:
  source: kubevirt/kubevirt
  # The generation is the one at which the machine started.
  match: {groups: [kubevirt.io], kinds: [VirtualMachine]}
  ignoreObservedGeneration: true
  rows:
    - {fields: [spec.runStrategy], is: [Halted], means: Paused}
    - {fields: [spec.running], is: [false], means: Paused}
    - {fields: [status.printableStatus], is: ["Err*", "*Error", "*BackOff"], means: Failing}
    - {fields: [status.printableStatus], is: [Paused], means: Paused}
    - {fields: [status.printableStatus], is: [Stopped], when: [{field: spec.runStrategy, is: [Manual]}], means: Paused}
    - {fields: [status.desiredGeneration], below: metadata.generation, ifPresent: true, means: Working}
    - {conditions: [Ready], is: [True], means: Ready}
  otherwise: Working
kubevirt-volumes:
  source: kubevirt/containerized-data-importer
  match: {groups: [cdi.kubevirt.io], kinds: [DataVolume]}
  rows:
    - {fields: [status.phase], is: [Succeeded], means: Ready}
    - {fields: [status.phase], is: [Failed], means: Failing}
    - {conditions: [Running], is: [False], reasons: ["*Error*", "*BackOff"], means: Failing}
    # Nothing happens until a pod uses the volume, or someone uploads to it.
    - {fields: [status.phase], is: [WaitForFirstConsumer, PendingPopulation, UploadReady, Paused], means: Paused}
  otherwise: Working
---
- {is: paused, kind: VirtualMachine.kubevirt.io, spec: {runStrategy: Halted}, conditions: [Ready=False]}
- {is: paused, kind: VirtualMachine.kubevirt.io, spec: {running: false}, conditions: [Ready=False]}
- {is: paused, kind: VirtualMachine.kubevirt.io, status: {printableStatus: Paused}, conditions: [Ready=False]}
- {is: failing, kind: VirtualMachine.kubevirt.io, status: {printableStatus: ErrorUnschedulable}, conditions: [Ready=False]}
- {is: working, kind: VirtualMachine.kubevirt.io, status: {printableStatus: Provisioning}}
- {is: ready, kind: VirtualMachine.kubevirt.io, status: {printableStatus: Running}, conditions: [Ready=True]}
- {is: paused, kind: DataVolume.cdi.kubevirt.io, status: {phase: WaitForFirstConsumer}, conditions: [Ready=False]}
- {is: failing, kind: DataVolume.cdi.kubevirt.io, status: {phase: ImportInProgress}, conditions: [Ready=False, Running=False/Error]}
- {is: failing, kind: DataVolume.cdi.kubevirt.io, status: {phase: Failed}}
- {is: ready, kind: DataVolume.cdi.kubevirt.io, status: {phase: Succeeded}}
- {is: paused, kind: VirtualMachine.kubevirt.io, spec: {runStrategy: Manual}, status: {printableStatus: Stopped}}
- {is: ready, kind: VirtualMachine.kubevirt.io, status: {observedGeneration: 1, desiredGeneration: 3}, conditions: [Ready=True]}
- {is: working, kind: VirtualMachine.kubevirt.io, status: {observedGeneration: 1, desiredGeneration: 2}, conditions: [Ready=True]}
