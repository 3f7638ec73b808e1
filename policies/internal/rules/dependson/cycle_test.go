package dependson_test

import (
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/internal/rules/dependson"
	"github.com/statute-dev/statute/policies/internal/ruletest"
)

// decide judges a write beside db, at version 1, which needs the widget by way of another namespace.
func decide(t *testing.T, c ruletest.Case) policies.Decision {
	db := types.NamespacedName{Namespace: "shop", Name: "db"}
	hidden := types.NamespacedName{Namespace: "vault", Name: "secret-name"}
	c.Rules = "dependsOn: {lockstepLabel: v}"
	change := c.Change(t, ruletest.Main)
	change.Dependencies = &policies.Graph{}
	change.Dependencies.Set(policies.Node{Key: db, Needs: []types.NamespacedName{hidden}, Lockstep: "1"})
	change.Dependencies.Set(policies.Node{Key: hidden, Needs: []types.NamespacedName{{Namespace: "shop", Name: "cart"}}})
	return c.Snapshot(t).Evaluate(policies.Validating, change)
}

func TestCycle(t *testing.T) {
	ruletest.Cases{
		"a new edge closes it":                    {New: "spec: {dependsOn: [{name: db}]}", Want: "warn"},
		"an old edge is not reported again":       {Old: "spec: {dependsOn: [{name: db}]}", New: "spec: {dependsOn: [{name: db}]}"},
		"an edge with a readyExpr needs no Ready": {New: "spec: {dependsOn: [{name: db, readyExpr: x}]}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		return ruletest.Actions(dependson.Cycle().Name, decide(t, c))
	})
}

func TestACycleHidesOtherNamespaces(t *testing.T) {
	got := decide(t, ruletest.Case{New: "spec: {dependsOn: [{name: db}]}"}).Warnings()
	want := []string{"depends-on/cycle: spec.dependsOn closes the cycle cart -> db -> (another namespace) -> cart, in which nothing becomes ready; remove one of its edges (policy p)"}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
