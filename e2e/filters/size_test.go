package filters_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/ruletest/writes"
)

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
	eachScenario(t, *scenarios/8, func(seed uint64, s *writes.Scenario) {
		server := newAPIServer()
		for i := range 4 * len(sizes) {
			small, size := s.Next(), sizes[i%len(sizes)]
			c := small
			c.Object = size.apply(c.Object, 0, "").(map[string]any)
			if c.Old != nil {
				c.Old = size.apply(c.Old, 0, "").(map[string]any)
			}
			sent, err := server.route(t, s.Snapshot.Routes(), c)
			if problem := outcomeOf(s, c).unsound(sent); err != nil || problem != "" {
				t.Fatalf("seed %d, grown to %+v: %s %.300v\n%s", seed, size, problem, err, s.Explain(small))
			}
		}
	})
}

func TestManyGroupsUnderManyGlobsRefuseNoWrite(t *testing.T) {
	var globs []string
	for i := range 30 {
		globs = append(globs, fmt.Sprintf(`"oidc:break-glass-team-%d-*"`, i))
	}
	list := "[" + strings.Join(globs, ",") + "]"
	snapshot := widgetsUnder(t, fmt.Sprintf(`exempt: {groups: %s}, exceptions: {e: {reason: r, groups: %[1]s, users: [bob]}},
  rules: {childIdentity: {writers: {groups: %[1]s}}}`, list))
	server := newAPIServer()
	for name, test := range map[string]struct {
		groups int
		last   string
		want   calls
	}{
		"an exempt user is logged":                     {600, "oidc:break-glass-team-29-a", calls{observe: 1}},
		"another one fails closed":                     {600, "oidc:staff", calls{deny: 1}},
		"past the budget, the write is sent fail-open": {20_000, "oidc:staff", calls{observe: 1}},
	} {
		c := check.Request{Resource: widgets(), Namespace: "shop", User: "alice", Groups: []string{test.last}}
		c.Object = lab.Object("{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {syncAt: now}}").Object
		for i := range test.groups - 1 {
			c.Groups = append(c.Groups, fmt.Sprint("oidc:team-", i))
		}
		if sent, err := server.route(t, snapshot.Routes(), c); err != nil || sent != test.want {
			t.Errorf("%s: got %+v, %.200v", name, sent, err)
		}
	}
}
