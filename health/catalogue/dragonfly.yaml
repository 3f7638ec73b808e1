dragonfly:
  source: dragonflydb/dragonfly-operator
  match: {groups: [dragonflydb.io], kinds: [Dragonfly]}
  rows:
    - {fields: [status.phase], is: [Ready], means: Ready}
  otherwise: Working
---
- {is: working, kind: Dragonfly.dragonflydb.io, status: {phase: ResourcesCreated}}
- {is: ready, kind: Dragonfly.dragonflydb.io, status: {phase: Ready}}
