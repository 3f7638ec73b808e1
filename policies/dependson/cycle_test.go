package dependson_test

import (
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
)

// decide evaluates a write beside db, at version 1, which needs the widget by way of another namespace.
func decide(t *testing.T, c ruletest.Case) policies.Decision {
	db := types.NamespacedName{Namespace: "shop", Name: "db"}
	hidden := types.NamespacedName{Namespace: "vault", Name: "secret-name"}
	c.Rules = "dependsOn: {lockstepLabel: v}"
	change := c.Change(t, ruletest.Main)
	change.Dependencies = &graph.Graph{}
	change.Dependencies.Set(graph.Node{Key: db, Needs: []types.NamespacedName{hidden}, Lockstep: "1"})
	change.Dependencies.Set(graph.Node{Key: hidden, Needs: []types.NamespacedName{{Namespace: "shop", Name: "cart"}}})
	return c.Snapshot(t).Decide(policies.Validating, change)
}

func TestCycle(t *testing.T) {
	ruletest.Cases{
		"a new edge closes it":                    {New: "spec: {dependsOn: [{name: db}]}", Want: "warn"},
		"an old edge is not reported again":       {Old: "spec: {dependsOn: [{name: db}]}", New: "spec: {dependsOn: [{name: db}]}"},
		"an edge with a readyExpr needs no Ready": {New: "spec: {dependsOn: [{name: db, readyExpr: x}]}"},
	}.Run(t, func(t *testing.T, c ruletest.Case) string {
		return ruletest.Actions("depends-on/cycle", decide(t, c))
	})
}

func TestOnlyTheLogNamesOtherObjects(t *testing.T) {
	var got []string
	for _, f := range decide(t, ruletest.Case{New: "metadata: {labels: {v: '2'}}, spec: {dependsOn: [{name: db}]}"}).Findings {
		told, _, _ := strings.Cut(f.PublicMessage, ";")
		logged, _, _ := strings.Cut(f.Message, ";")
		got = append(got, told, logged)
	}
	want := []string{
		"spec.dependsOn closes a cycle with its edge to shop/db, in which nothing becomes ready",
		"spec.dependsOn closes the cycle shop/cart -> shop/db -> vault/secret-name -> shop/cart, in which nothing becomes ready",
		`v becomes "2" while the dependency db has another value`,
		`v becomes "2" while the dependency db is at "1"`,
	}
	if diff := gocmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
