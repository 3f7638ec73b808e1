package main

import (
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/statute-dev/statute/e2e/lab"
)

const (
	manyCRDs     = 1000
	manyPolicies = 50
)

// installMany adds the CRDs, in one group for each policy. They have four shapes of status, and 40 described fields in spec.
func installMany(c *lab.Cluster) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("field%d: {type: string, description: %s}", i, strings.Repeat("words ", 30)))
	}
	topOnly := strings.Replace(lab.Slotless, "phase:", "observedGeneration: {type: integer}, phase:", 1)
	shapes := []string{lab.Slotted, lab.Slotless, lab.ConditionsOnly, topOnly}
	var group errgroup.Group
	group.SetLimit(4)
	for i := range manyCRDs {
		crd := lab.CRD(fmt.Sprintf("g%d.example.org", i*manyPolicies/manyCRDs), fmt.Sprintf("Kind%dx", i), shapes[i%len(shapes)])
		crd = strings.Replace(crd, "x-kubernetes-preserve-unknown-fields: true", "properties: {"+strings.Join(fields, ", ")+"}", 1)
		group.Go(func() error { return c.Admin.Create(c.T.Context(), lab.Object("%s", crd)) })
	}
	lab.Must(c.T, group.Wait())
}

// platformConfig gives each policy options of its own. The first, in Enforce, also has the CRDs that are measured.
func platformConfig() string {
	modes := []string{"Enforce", "Enforce", "Warn", "Audit"}
	requirements := []string{"Any", "TopLevel", "Conditions"}
	var all []string
	for i := range manyPolicies {
		match := fmt.Sprintf("{groups: [g%d.example.org]}", i)
		var more []string
		children := ""
		if i == 0 {
			match += ", {crdSelector: {matchLabels: {statute.dev/mode: enforce}}}"
			children = `, children: [{groups: [""], resources: [configmaps]}]`
		}
		if i%5 == 4 {
			more = append(more, "statusChurn: {damp: true}")
		}
		if i%7 == 6 {
			more = append(more, "conditions: {}")
		}
		all = append(all, fmt.Sprintf(`p%02[1]d: {mode: %[2]s, match: [%[3]s], exempt: {users: [restore-%[1]d]},
  exceptions: {old: {reason: not migrated, mode: Warn, namespaces: [legacy-%[1]d]}},
  rules: {reconcileRequest: {annotation: g%[1]d.example.org/requestedAt}, specTrigger: {fields: [spec.field%[4]d]},
    childIdentity: {labels: [g%[1]d.example.org/id]%[5]s}, observedGeneration: {require: %[6]s, readyConditions: [Ready, Done%[1]d]}, %[7]s}}`,
			i, modes[i%len(modes)], match, i%40, children, requirements[i%len(requirements)], strings.Join(more, ", ")))
	}
	return "{policies: {" + strings.Join(all, ",\n  ") + "}}"
}
