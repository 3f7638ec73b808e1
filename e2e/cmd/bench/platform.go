package main

import (
	"fmt"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/e2e/matrix"
	"github.com/statute-dev/statute/internal/check"
)

const manyCRDs = 1000

// installMany adds the CRDs that are numbered from first up to end, in one group for each policy. They have four shapes of status, and 40 described fields in spec.
func installMany(c *lab.Cluster, first, end int) {
	var fields []string
	for i := range 40 {
		fields = append(fields, fmt.Sprintf("field%d: {type: string, description: %s}", i, strings.Repeat("words ", 30)))
	}
	topOnly := strings.Replace(lab.Slotless, "phase:", "observedGeneration: {type: integer}, phase:", 1)
	shapes := []string{lab.Slotted, lab.Slotless, lab.ConditionsOnly, topOnly}
	teams := matrix.Others(matrix.Crowd - 1)
	var group errgroup.Group
	group.SetLimit(4)
	for i := first; i < end; i++ {
		crd := lab.CRD(teams[i%len(teams)].Group(), fmt.Sprintf("Kind%dx", i), shapes[i%len(shapes)])
		crd = strings.Replace(crd, "x-kubernetes-preserve-unknown-fields: true", "properties: {"+strings.Join(fields, ", ")+"}", 1)
		group.Go(func() error { return c.Admin.Create(c.T.Context(), lab.Object("%s", crd)) })
	}
	lab.Must(c.T, group.Wait())
}

// platformConfig has a policy for each of those groups, in several modes, and one for the CRDs that are measured.
func platformConfig() string {
	modes := []check.Mode{check.Enforce, check.Enforce, check.Warn, check.Audit}
	all := []string{labelledPolicy}
	for i, team := range matrix.Others(matrix.Crowd - 1) {
		all = append(all, team.In(modes[i%len(modes)]))
	}
	return "{policies: {" + strings.Join(all, ",\n  ") + "}}"
}
