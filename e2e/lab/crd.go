package lab

import (
	"fmt"
	"strings"
)

// Schemas of status, in YAML.
const (
	// Slotted is what kubebuilder makes of the usual status.
	Slotted = `{type: object, properties: {observedGeneration: {type: integer}, phase: {type: string},
  lastHandledReconcileAt: {type: string}, conditions: {type: array, items: {type: object, properties: {
  type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string},
  lastTransitionTime: {type: string}, observedGeneration: {type: integer}}}}}}`
	// ConditionsOnly has no status.observedGeneration, as cert-manager's Certificate.
	ConditionsOnly = `{type: object, properties: {phase: {type: string}, note: {type: string}, conditions: {type: array, items: {type: object, properties: {
  type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string},
  lastTransitionTime: {type: string}, observedGeneration: {type: integer}}}}}}`
	// Slotless cannot store an observedGeneration.
	Slotless = `{type: object, properties: {phase: {type: string}, note: {type: string}, conditions: {type: array, items: {type: object, properties: {
  type: {type: string}, status: {type: string}, reason: {type: string}, message: {type: string}, lastTransitionTime: {type: string}}}}}}`
)

// CRD returns a CRD whose spec takes anything. It has a version for each status, and stores v1.
func CRD(group, kind string, statuses ...string) string {
	var versions []string
	for i, status := range statuses {
		versions = append(versions, fmt.Sprintf(`{name: v%d, served: true, storage: %t, subresources: {status: {}}, schema: {openAPIV3Schema: {
  type: object, properties: {spec: {type: object, x-kubernetes-preserve-unknown-fields: true}, status: %s}}}}`, i+1, i == 0, status))
	}
	return fmt.Sprintf(`apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %[1]ss.%[2]s}
spec: {group: %[2]s, scope: Namespaced, names: {plural: %[1]ss, kind: %[3]s}, versions: [%[4]s]}
`, strings.ToLower(kind), group, kind, strings.Join(versions, ", "))
}
