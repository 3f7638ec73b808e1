package policies_test

import (
	"cmp"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/policies"
)

func annotations(fields string) string {
	return "metadata: {annotations: {" + strings.NewReplacer("REQUEST", "reconcile.fluxcd.io/requestedAt", "FORCE", "reconcile.fluxcd.io/forceAt").Replace(fields) + "}}"
}

func TestRequestEdits(t *testing.T) {
	for name, test := range map[string]struct{ options, old, new, want string }{
		"a new alias is copied, and stays":       {new: "reconcileAt: a", want: "reconcileAt: a, REQUEST: a"},
		"another letter case is an alias":        {new: "Reconcile.fluxcd.io/RequestedAt: a", want: "Reconcile.fluxcd.io/RequestedAt: a, REQUEST: a"},
		"so it is for a companion":               {new: "reconcile.fluxcd.io/forceat: a", want: "reconcile.fluxcd.io/forceat: a, FORCE: a"},
		"the canonical key wins":                 {new: "reconcileAt: a, REQUEST: b"},
		"the first listed alias wins":            {new: "reconcileAt: a, fluxcd.io/reconcileAt: b", want: "reconcileAt: a, fluxcd.io/reconcileAt: b, REQUEST: b"},
		"an unchanged alias does nothing":        {old: "reconcileAt: a, REQUEST: b", new: "reconcileAt: a, REQUEST: b, x: z"},
		"a removed key is not put back":          {old: "reconcileAt: a, REQUEST: a", new: "reconcileAt: a"},
		"tokens are opaque by default":           {new: "REQUEST: '1767225600'"},
		"epoch seconds, with the companion":      {options: "values: RFC3339", new: "REQUEST: '1767225600', FORCE: '1767225600'", want: "REQUEST: '2026-01-01T00:00:00Z', FORCE: '2026-01-01T00:00:00Z'"},
		"an offset goes and the fraction stays":  {options: "values: RFC3339", new: "REQUEST: '2026-01-01T01:00:00.120+01:00'", want: "REQUEST: '2026-01-01T00:00:00.120Z'"},
		"Go's own text is a time":                {options: "values: RFC3339", new: "REQUEST: '2026-01-01 00:00:00.5 +0000 UTC m=+1.2'", want: "REQUEST: '2026-01-01T00:00:00.5Z'"},
		"a counter is no time":                   {options: "values: RFC3339", new: "REQUEST: '42'"},
		"a stored time is not respelled by luck": {options: "values: RFC3339", old: "REQUEST: '1767225600'", new: "REQUEST: '1767225600', x: z"},
	} {
		t.Run(name, func(t *testing.T) {
			c := write(t, "", annotations(test.old), annotations(test.new))
			got := patched(t, c.Object, enforce(t, "reconcileRequest: {"+test.options+"}", bothSlots).Evaluate(policies.Mutating, c))
			if diff := gocmp.Diff(write(t, "", "", annotations(cmp.Or(test.want, test.new))).Object, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestChecksOfSpecAndMetadata(t *testing.T) {
	const (
		child   = "metadata: {labels: {statute.dev/child-id: a}}"
		owned   = "metadata: {labels: {statute.dev/child-id: a}, ownerReferences: [{uid: u, controller: true}]}"
		rekeyed = "metadata: {labels: {statute.dev/child-id: b}}"
		mover   = "childIdentity: {writers: {fieldManagers: [mover]}}"
	)
	for name, test := range map[string]struct{ rules, user, old, new, want string }{
		"a companion that differs is advisory":  {old: "{}", new: annotations("REQUEST: a, FORCE: b"), want: "warn reconcile-request/companion"},
		"a trigger is denied on creation":       {new: "spec: {reconcileAt: now}", want: "deny spec-trigger/set"},
		"an old trigger may stay":               {old: "spec: {reconcileAt: now}", new: "spec: {reconcileAt: now, size: 2}", want: "none"},
		"zero values and defaults ask nothing":  {new: "spec: {reconcileAt: '', reconcileNow: false, reconcileNonce: 0, syncAt: never}", want: "none"},
		"settings and vendor fields pass":       {new: "spec: {force: true, refreshInterval: 1h, restartAt: now}", want: "none"},
		"the list can be changed":               {rules: "specTrigger: {fields: [spec.a.b], allow: [spec.forceAt]}", new: "spec: {a: {b: 1}, forceAt: now}", want: "deny spec-trigger/set"},
		"an identity may be added":              {old: "{}", new: child, want: "none"},
		"but not changed":                       {old: child, new: rekeyed, want: "deny child-identity/changed"},
		"or removed":                            {old: child, new: "{}", want: "deny child-identity/removed"},
		"the owner is free by default":          {old: owned, new: child, want: "none"},
		"and guarded on request":                {rules: "childIdentity: {controllerRef: true}", old: owned, new: child, want: "deny child-identity/owner"},
		"Kubernetes may orphan":                 {rules: "childIdentity: {controllerRef: true}", user: "system:serviceaccount:kube-system:gc", old: owned, new: "{}", want: "none"},
		"a field manager counts for an account": {rules: mover, user: "system:serviceaccount:shop:app", old: child, new: rekeyed, want: "none"},
		"and not for a person":                  {rules: mover, old: child, new: rekeyed, want: "deny child-identity/changed"},
		"one answer has all findings":           {old: child, new: "spec: {forceAt: now}", want: "deny spec-trigger/set; deny child-identity/removed"},
	} {
		t.Run(name, func(t *testing.T) {
			c := write(t, "", test.old, test.new)
			c.User, c.FieldManager = cmp.Or(test.user, c.User), "mover"
			if got := outcome(enforce(t, test.rules, bothSlots).Evaluate(policies.Validating, c)); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestMessages(t *testing.T) {
	key := func(namespace, name string) types.NamespacedName {
		return types.NamespacedName{Namespace: namespace, Name: name}
	}
	var graph policies.Graph
	graph.Set(policies.Node{Key: key("shop", "db"), Needs: []types.NamespacedName{key("vault", "secret-name")}, Lockstep: "1"})
	graph.Set(policies.Node{Key: key("vault", "secret-name"), Needs: []types.NamespacedName{key("shop", "cart")}})
	for name, test := range map[string]struct{ subresource, name, old, new, want string }{
		"a generation that is ahead": {
			subresource: "status", old: "{}", new: status("og: 5"),
			want: "observed-generation/ahead: status.observedGeneration is 5 but metadata.generation is 3; set it to the generation that the controller read",
		},
		"a trigger, with a name that the shell and Flux must not act on": {
			name: "immutable $(id)", new: "spec: {reconcileAt: now}",
			want: `spec-trigger/set: spec.reconcileAt is a one-time request, not desired state; run: kubectl annotate --overwrite -n shop 'widgets.example.com/immu''table $(id)' reconcile.fluxcd.io/requestedAt="$(date +%s)"`,
		},
		"a cycle through another namespace": {
			new:  "spec: {dependsOn: [{name: db}]}",
			want: "depends-on/cycle: spec.dependsOn closes the cycle cart -> db -> (another namespace) -> cart, in which nothing becomes ready; remove one of its edges",
		},
		"an update ahead of a dependency": {
			old: "spec: {dependsOn: [{name: db}]}", new: "{metadata: {labels: {v: '2'}}, spec: {dependsOn: [{name: db}]}}",
			want: "depends-on/behind: v becomes \"2\" while the dependency db is at \"1\"; update dependencies first, as `statute order` does",
		},
		"a long value": {
			old: "{}", new: annotations("FORCE: " + strings.Repeat("x", 500)),
			want: `reconcile-request/companion: reconcile.fluxcd.io/forceAt is "` + strings.Repeat("x", 127) +
				`…", which differs from reconcile.fluxcd.io/requestedAt, so the controller will not act on it; set both to the same value in one write`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			c := write(t, test.subresource, test.old, test.new)
			c.Name, c.Dependencies = cmp.Or(test.name, c.Name), &graph
			d := enforce(t, "dependsOn: {lockstepLabel: v}", bothSlots).Evaluate(policies.Validating, c)
			if diff := gocmp.Diff(test.want, d.Denial()+strings.Join(d.Warnings(), "\n")); diff != "" {
				t.Error(diff)
			}
		})
	}
}
