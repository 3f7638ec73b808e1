package filters_test

import (
	"bytes"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/internal/writes"
	"github.com/statute-dev/statute/policies"
)

var (
	firstSeed = flag.Uint64("first-seed", 0, "seed of the first scenario")
	scenarios = flag.Uint64("scenarios", 120, "how many random configs to try")
)

func eachScenario(t *testing.T, count uint64, visit func(seed uint64, s *writes.Scenario, routes []policies.Route, server *apiServer)) {
	t.Helper()
	for seed := *firstSeed; seed < *firstSeed+count; seed++ {
		scenario, err := writes.New(seed)
		if err != nil {
			t.Fatal(err)
		}
		visit(seed, scenario, scenario.Snapshot.Routes(), newAPIServer())
	}
}

// unsound returns what would lose a finding or an edit, or refuse a healthy write in an outage.
func unsound(sent calls, judged, edited policies.Decision) string {
	switch {
	case sent.deny > 0 && judged.Verdict() != policies.Denied:
		return "a Fail filter matches a write that is not denied"
	case judged.Findings != nil && sent.deny+sent.observe == 0:
		return "no filter matches a write with a finding"
	case edited.Edits != nil && sent.edit == 0:
		return "no filter matches a write with an edit"
	}
	return ""
}

// changedAliases matters because the filter does not work out which of several wins.
func changedAliases(c policies.Change) int {
	was := (&unstructured.Unstructured{Object: c.Old}).GetAnnotations()
	count := 0
	for key, value := range (&unstructured.Unstructured{Object: c.Object}).GetAnnotations() {
		if old, had := was[key]; (!had || old != value) && slices.Contains([]string{"reconcileAt", "fluxcd.io/reconcileAt", "Reconcile.FluxCD.io/requestedat"}, key) {
			count++
		}
	}
	return count
}

func TestFiltersAgreeWithTheRules(t *testing.T) {
	t.Parallel()
	seen := map[string]int{}
	eachScenario(t, *scenarios, func(seed uint64, s *writes.Scenario, routes []policies.Route, server *apiServer) {
		// CEL cannot decide these, and audit.all asks for every write.
		mayOverreach := bytes.Contains(s.Config, []byte(`"all":true`)) || bytes.Contains(s.Config, []byte("dependsOn")) ||
			bytes.Contains(s.Config, []byte("seenAt")) || bytes.Contains(s.Config, []byte("RFC3339"))
		for range 300 {
			c := s.Next()
			judged, edited := s.Snapshot.Evaluate(policies.Validating, c), s.Snapshot.Evaluate(policies.Mutating, c)
			sent, err := server.route(t, routes, c)
			fault := unsound(sent, judged, edited)
			switch {
			case err != nil:
				fault = err.Error()
			case fault != "":
			case judged.Verdict() == policies.Denied && sent.deny == 0:
				fault = "no Fail filter matches a denied write"
			case c.Resource.Group != "" && sent.deny+sent.observe > 1:
				fault = "two entries match one write"
			case !mayOverreach && (judged.Findings == nil && sent.observe > 0 || edited.Edits == nil && sent.edit > 0 && changedAliases(c) < 2):
				fault = "a conforming write leaves the API server"
			}
			if fault != "" {
				t.Fatalf("seed %d: %s\nsent: %+v\nfindings: %+v\nedits: %+v\n%s", seed, fault, sent, judged.Findings, edited.Patch(), s.Explain(c))
			}
			for _, f := range judged.Findings {
				seen[f.Check]++
			}
			for _, e := range edited.Edits {
				seen[e.Rule]++
			}
		}
	})
	for _, name := range []string{
		"reconcile-request", "reconcile-request/companion", "spec-trigger/set", "child-identity/changed", "child-identity/removed",
		"child-identity/owner", "observed-generation", "observed-generation/missing", "observed-generation/ahead",
		"observed-generation/regressed", "status-churn", "status-churn/timestamp-only", "depends-on/self",
	} {
		if seen[name] == 0 {
			t.Errorf("no random write met %s; seen: %v", name, seen)
		}
	}
}

func TestFiltersNeverSpellTheWordThatMakesFluxDelete(t *testing.T) {
	eachScenario(t, *scenarios, func(seed uint64, _ *writes.Scenario, routes []policies.Route, _ *apiServer) {
		for _, r := range routes {
			if text := r.Deny + r.Observe + r.Edit; strings.Contains(strings.ToLower(text), "immutable") {
				t.Fatalf("seed %d: %s", seed, text)
			}
		}
	})
}

// growth makes an object large in one way.
type growth struct {
	// items is the length of each list that is not inside another, and keys the size of each map.
	items, inner, keys int
	// text is the length of the strings in lists, and of a long string beside them.
	text int
}

func (g growth) apply(value any, depth int, name string) any {
	switch value := value.(type) {
	case map[string]any:
		grown := map[string]any{}
		for key, item := range value {
			grown[key] = g.apply(item, depth, key)
		}
		if depth == 0 && name != "" && name != "metadata" {
			for i := range g.keys {
				grown[fmt.Sprint("key", i)] = "value"
			}
			grown["long"] = strings.Repeat("x", 16*g.text)
		}
		return grown
	case []any:
		var grown []any
		for i := 0; len(value) > 0 && i < []int{g.items, g.inner, len(value)}[min(depth, 2)]; i++ {
			item := g.apply(value[i%len(value)], depth+1, "")
			if fields, ok := item.(map[string]any); ok && i >= len(value) {
				maps.Copy(fields, map[string]any{"type": fmt.Sprint(strings.Repeat("t", g.text), i), "message": strings.Repeat("m", g.text)})
			}
			grown = append(grown, item)
		}
		slices.Reverse(grown)
		return append([]any{}, grown...)
	}
	return value
}

func TestFiltersStayWithinBudgetAtAnySize(t *testing.T) {
	t.Parallel()
	sizes := []growth{
		{items: 64, inner: 0, text: 10_000}, {items: 32, inner: 1, keys: 55}, {items: 8, inner: 7, text: 5_000}, {items: 65, inner: 2},
		{items: 1024, inner: 1, keys: 500, text: 300}, {items: 5_000, inner: 1}, {items: 2, inner: 3_000}, {items: 2, inner: 2, keys: 20_000},
	}
	eachScenario(t, *scenarios/8, func(seed uint64, s *writes.Scenario, routes []policies.Route, server *apiServer) {
		for i := range 4 * len(sizes) {
			small, size := s.Next(), sizes[i%len(sizes)]
			c := small
			if c.Object = size.apply(c.Object, 0, "").(map[string]any); c.Old != nil {
				c.Old = size.apply(c.Old, 0, "").(map[string]any)
			}
			sent, err := server.route(t, routes, c)
			if fault := unsound(sent, s.Snapshot.Evaluate(policies.Validating, c), s.Snapshot.Evaluate(policies.Mutating, c)); err != nil || fault != "" {
				t.Fatalf("seed %d, grown to %+v: %s %.300v\n%s", seed, size, fault, err, s.Explain(small))
			}
		}
	})
}
