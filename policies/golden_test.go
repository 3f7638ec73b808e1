package policies_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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
	if diff := cmp.Diff(string(want), got); diff != "" {
		t.Errorf("%s differs; if that is meant, run `make generate`:\n%s", path, diff)
	}
}

const everyRule = `childIdentity: {controllerRef: true}, observedGeneration: {stampFrom: Generation},
  statusChurn: {damp: true, heartbeats: [status.seenAt]}, dependsOn: {lockstepLabel: version}`

func TestGoldenFilters(t *testing.T) {
	for name, s := range map[string]*policies.Snapshot{
		"filters-default.cel":    enforce(t, "", bothSlots),
		"filters-every-rule.cel": enforce(t, everyRule, nestedOnly),
	} {
		var text strings.Builder
		for _, r := range s.Routes() {
			fmt.Fprintf(&text, "// %s/%s\n// deny\n%s\n// observe\n%s\n// edit\n%s\n\n", r.Resource.Resource, r.Subresource, r.Deny, r.Observe, r.Edit)
		}
		golden(t, name, text.String())
	}
}

func TestGoldenMessages(t *testing.T) {
	const child = "metadata: {labels: {statute.dev/child-id: a}, ownerReferences: [{name: shop, controller: true}]}"
	var text strings.Builder
	for _, c := range []policies.Change{
		write(t, "", "{}", annotations("FORCE: a")),
		write(t, "", "", "spec: {reconcileAt: now, dependsOn: [{name: cart}]}"),
		write(t, "", child, "{}"),
		write(t, "", child, "metadata: {labels: {statute.dev/child-id: b}}"),
		write(t, "status", "{}", status("conditions: [{Ready+}]")),
		write(t, "status", "{}", status("og: 4")),
		write(t, "status", status("og: 3"), status("og: 2")),
		write(t, "status", status("og: 3, conditions: [{lastTransitionTime: a}]"), status("og: 3, conditions: [{lastTransitionTime: b}]")),
	} {
		for _, f := range enforce(t, "childIdentity: {controllerRef: true}, statusChurn: {}, dependsOn: {}", bothSlots).Evaluate(policies.Validating, c).Findings {
			fmt.Fprintf(&text, "%s %s\n", f.Action, f.Text())
		}
	}
	golden(t, "messages.txt", text.String())
}
