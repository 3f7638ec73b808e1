apiVersion: v2
name: statute
description: An admission webhook that enforces the status conventions of Kubernetes controllers
type: application
version: 0.4.0
appVersion: 0.4.0
kubeVersion: ">=1.30.0-0"
keywords: [admission, webhook, observedGeneration, flux]
annotations:
  artifacthub.io/license: Apache-2.0
