contour:
  source: projectcontour/contour
  match: {groups: [projectcontour.io], kinds: [HTTPProxy]}
  rows:
    - {fields: [status.currentStatus], is: [invalid, orphaned], means: Failing, message: status.description}
    - {fields: [status.currentStatus], is: [valid], means: Ready}
  otherwise: Working
contour-settings:
  source: projectcontour/contour
  match: {groups: [projectcontour.io], kinds: [TLSCertificateDelegation, ContourConfiguration, ContourDeployment]}
  whenEmpty: Ready
---
- {is: ready, kind: TLSCertificateDelegation.projectcontour.io}
- {is: working, kind: HTTPProxy.projectcontour.io, status: {currentStatus: NotReconciled}}
- {is: failing, kind: HTTPProxy.projectcontour.io, status: {currentStatus: orphaned, description: no root includes it}, says: no root includes it}
- {is: ready, kind: HTTPProxy.projectcontour.io, status: {currentStatus: valid}}
