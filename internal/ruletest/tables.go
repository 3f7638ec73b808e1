package ruletest

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies"
)

// Run compares Want with what each case gives. Some case must want something, or a misspelled name would pass.
func (cases Cases) Run(t *testing.T, give func(*testing.T, Case) string) {
	t.Helper()
	if !slices.ContainsFunc(slices.Collect(maps.Values(cases)), func(c Case) bool { return c.Want != "" }) {
		t.Error("no case wants anything")
	}
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			if got := give(t, c); got != c.Want {
				t.Errorf("got %q, want %q", got, c.Want)
			}
		})
	}
}

// Actions lists what is done about each finding of one check.
func Actions(name string, d policies.Decision) string {
	var actions []string
	for _, f := range d.Findings {
		if f.Check == name {
			actions = append(actions, string(f.Action))
		}
	}
	return strings.Join(actions, " ")
}

// Severities lists that of each remark of one check.
func Severities(name string, remarks []check.Finding) string {
	var severities []string
	for _, r := range remarks {
		if r.Check == name {
			severities = append(severities, string(r.Severity))
		}
	}
	return strings.Join(severities, " ")
}

// Writes wants the Actions for each write, from the check's Go and from its CEL.
func Writes(t *testing.T, name, subresource string, cases Cases) {
	t.Helper()
	evaluator := NewEvaluator(t)
	cases.Run(t, func(t *testing.T, one Case) string {
		snapshot, change := one.Snapshot(t), one.Change(t, subresource)
		decision := snapshot.Decide(policies.Validating, change)
		evaluator.expectFindings(t, name, snapshot, change, decision)
		return Actions(name, decision)
	})
}

// Findings wants the Severities of one check among what a function finds.
func Findings(t *testing.T, name string, find func(*testing.T, Case) []check.Finding, cases Cases) {
	t.Helper()
	cases.Run(t, func(t *testing.T, one Case) string { return Severities(name, find(t, one)) })
}

// Edits wants the fields after each write's edits, and a match condition that sends an edited one. An empty Want stands for New.
func Edits(t *testing.T, subresource string, cases Cases) {
	t.Helper()
	evaluator := NewEvaluator(t)
	for name, c := range cases {
		t.Run(name, func(t *testing.T) {
			snapshot, change := c.Snapshot(t), c.Change(t, subresource)
			patch := snapshot.Decide(policies.Mutating, change).Patch()
			route := routeOf(snapshot.Routes(), change)
			if patch != nil && !evaluator.Matches(t, route.Edit, change) && !evaluator.Matches(t, route.Everywhere, change) {
				t.Error("no match condition sends the write")
			}
			got := Patched(t, change.Object, patch)
			if diff := gocmp.Diff(objectFor(t, subresource, cmp.Or(c.Want, c.New)), got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// Rewrite decides an update of a CRD.
func Rewrite(t testing.TB, phase policies.Phase, stored, written Case) policies.Decision {
	t.Helper()
	return stored.Snapshot(t).Decide(phase, CRDChange(t, stored, written))
}

// CRDChange is an update of a CRD.
func CRDChange(t testing.TB, stored, written Case) check.Request {
	t.Helper()
	return check.Request{
		Resource: apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"),
		Name:     "widgets.example.com",
		Old:      stored.Definition(t),
		Object:   written.Definition(t),
	}
}
