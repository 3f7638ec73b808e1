package pipeline_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func golden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		if err := os.WriteFile(path, []byte(got), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if diff := gocmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run `make generate`:\n%s", path, diff)
	}
}

const everyRule = `childIdentity: {controllerRef: true, handOver: true}, observedGeneration: {stampFrom: TopLevel}, conditions: {},
  statusChurn: {damp: true, heartbeats: [status.seenAt]}, dependsOn: {lockstepLabel: version}`

func TestGoldenFilters(t *testing.T) {
	for name, c := range map[string]ruletest.Case{
		"filters-default.cel":    {},
		"filters-retrofit.cel":   {Schema: ruletest.ConditionsOnly, Retrofitted: true},
		"filters-every-rule.cel": {Schema: ruletest.NestedOnly, Rules: everyRule, Config: "exceptions: {old: {reason: r, namespaces: [billing]}}"},
	} {
		var text strings.Builder
		for _, r := range c.Snapshot(t).Routes() {
			for i, filter := range []string{r.Deny, r.Observe, r.Edit, r.Everywhere} {
				laidOut := layOut(filter, "")
				if strings.Join(strings.Fields(laidOut), "") != strings.Join(strings.Fields(filter), "") {
					t.Fatalf("the layout has changed %s", filter)
				}
				if filter != "" {
					fmt.Fprintf(&text, "// %s %s/%s\n%s\n", []string{"deny", "observe", "edit", "stamp"}[i], r.Resource.Resource, r.Subresource, laidOut)
				}
			}
		}
		golden(t, name, text.String())
	}
}

func TestGoldenBuiltins(t *testing.T) {
	builtins, _ := ruletest.Case{}.Snapshot(t).Builtins()
	var documents []string
	for _, b := range builtins {
		spec, err := yaml.Marshal(b.Spec)
		if err != nil {
			t.Fatal(err)
		}
		documents = append(documents, fmt.Sprintf("# %s on widgets/%s\n%s", b.Action, b.Routes[0].Subresource, spec))
	}
	golden(t, "builtins.yaml", strings.Join(documents, "---\n"))
}

func TestGoldenMessages(t *testing.T) {
	const child = "metadata: {labels: {ID: a}, ownerReferences: [{name: shop, controller: true}]}"
	var text strings.Builder
	add := func(subresource string, cases ...ruletest.Case) {
		for _, c := range cases {
			c.Rules = "childIdentity: {controllerRef: true, handOver: true}, statusChurn: {}, dependsOn: {}, conditions: {}"
			for _, f := range c.Snapshot(t).Decide(policies.Validating, c.Change(t, subresource)).Findings {
				fmt.Fprintf(&text, "%s %s\n", f.Action, f.Text())
			}
		}
	}
	add(ruletest.Main,
		ruletest.Case{New: "metadata: {annotations: {FORCE: " + strings.Repeat("x", 500) + "}}"},
		ruletest.Case{New: "spec: {reconcileAt: now, dependsOn: [{name: cart}]}"},
		ruletest.Case{New: "spec: {reconcileAt: now}", Policy: "mode: Warn"},
		ruletest.Case{Old: child},
		ruletest.Case{Old: child, New: "metadata: {labels: {ID: b}}"},
	)
	add(ruletest.Status,
		ruletest.Case{New: "conditions: [{Ready+}]"},
		ruletest.Case{New: "conditions: [{Ready-}, {Ready-}]"},
		ruletest.Case{Old: "og: 3, conditions: [{Ready-}]", New: "og: 3"},
		ruletest.Case{New: "og: 4"},
		ruletest.Case{Old: "og: 3", New: "og: 2"},
		ruletest.Case{Old: "og: 3, conditions: [{lastTransitionTime: a}]", New: "og: 3, conditions: [{lastTransitionTime: b}]"},
		ruletest.Case{Old: "og: 3, conditions: [{Ready+}, {Other+}]", New: "og: 3, conditions: [{Other+}, {Ready+}]"},
	)
	golden(t, "messages.txt", text.String())
}

func TestANameActsNeitherOnTheShellNorOnFlux(t *testing.T) {
	c := ruletest.Case{New: "spec: {reconcileAt: now}"}
	change := c.Change(t, ruletest.Main)
	change.Name = "immutable $(id)"
	if got := c.Snapshot(t).Decide(policies.Validating, change).Denial(); !strings.Contains(got, ` 'widgets.example.com/immu''table $(id)' `) {
		t.Errorf("got %s", got)
	}
}
