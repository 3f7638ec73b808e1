package policies_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/presets"
	"github.com/statute-dev/statute/internal/ruletest"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/filters"
	"github.com/statute-dev/statute/webhook/pipeline"
)

func TestModes(t *testing.T) {
	policy := func(fields string) string { return "policies: {p: {match: [{groups: ['*.com']}], " + fields + "}}\n" }
	for name, test := range map[string]struct{ config, label, want string }{
		"nothing is enrolled by default":    {"", "", "allowed allowed"},
		"a label enrols":                    {"", "enforce", "edited denied"},
		"a misspelled label does not":       {"", "enforced", "allowed allowed"},
		"a policy warns by default":         {policy(""), "", "edited warned"},
		"Audit only logs":                   {policy("mode: audit"), "", "audited audited"},
		"the label overrides the policy":    {policy("mode: Enforce"), "Audit", "audited audited"},
		"maxMode caps the label too":        {"maxMode: Warn", "enforce", "edited warned"},
		"a rule's mode is a ceiling":        {policy("mode: Warn, rules: {specTrigger: {mode: Enforce}, reconcileRequest: {mode: Disabled}}"), "", "allowed warned"},
		"the exempt are only logged":        {policy("mode: Enforce") + "exempt: {users: ['ali*']}", "", "exempt exempt"},
		"an excluded namespace is left out": {policy("mode: Enforce, namespaces: {exclude: ['sh?p']}"), "", "allowed allowed"},
		"the first policy by name governs":  {"policies: {b: {mode: Enforce, match: [{groups: ['*']}]}, a: {mode: Audit, match: [{resources: [widgets]}]}}", "", "audited audited"},
		"a disabled policy matches nothing": {policy("enabled: false"), "", "allowed allowed"},
	} {
		t.Run(name, func(t *testing.T) {
			parsed := ruletest.Config(t, test.config)
			write := ruletest.Case{Create: true, New: "metadata: {annotations: {reconcileAt: a}}, spec: {reconcileAt: now}"}
			if test.label != "" {
				write.Labels = config.ModeLabel + ": " + test.label
			}
			s := pipeline.New(parsed, []config.Resource{ruletest.Describe(t, parsed, write.Definition(t))}, nil)
			c := write.Change(t, ruletest.Main)
			if got := fmt.Sprint(s.Decide(policies.Mutating, c).Verdict(), " ", s.Decide(policies.Validating, c).Verdict()); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}

func TestAStatusThatItsControllerWouldLoseIsNeverDenied(t *testing.T) {
	for group, want := range map[string]policies.Verdict{"sqs.services.k8s.aws": policies.Warned, "example.com": policies.Denied} {
		write := ruletest.Case{Labels: config.ModeLabel + ": enforce", New: "og: 9"}
		definition := write.Definition(t)
		definition["spec"].(map[string]any)["group"] = group
		change := write.Change(t, ruletest.Status)
		change.Resource.Group = group

		parsed := ruletest.Config(t, "")
		s := pipeline.New(parsed, []config.Resource{ruletest.Describe(t, parsed, definition)}, nil)
		if got := s.Decide(policies.Validating, change).Verdict(); got != want {
			t.Errorf("%s: got %s, want %s", group, got, want)
		}
		failsClosed := slices.ContainsFunc(s.Routes(), func(r filters.Route) bool { return r.Subresource == "status" && r.Deny != "" })
		if failsClosed != (want == policies.Denied) {
			t.Errorf("%s: an entry for its status fails closed: %t", group, failsClosed)
		}
	}
}

func TestAReplicaThatDoesNotKnowACRDAllowsItsWrites(t *testing.T) {
	s := ruletest.Snapshot(t, ruletest.Config(t, "policies: {p: {mode: Enforce, match: [{groups: ['*']}]}}"))
	change := ruletest.Case{New: "x: 1"}.Change(t, ruletest.Status)
	if got := s.Decide(policies.Validating, change).Verdict(); got != policies.Allowed {
		t.Errorf("got %s", got)
	}
}

func TestAnExpandedConfigReadsBackUnchanged(t *testing.T) {
	for _, name := range presets.Names() {
		config := ruletest.Config(t, "policies: {p: {preset: "+name+"}}")
		if again := ruletest.Config(t, jsonmap.Key(config)); again.Hash != config.Hash {
			t.Errorf("%s: %s became %s", name, jsonmap.Key(config), jsonmap.Key(again))
		}
	}
}

func TestPresetsKeepToTheirOperators(t *testing.T) {
	for name, test := range map[string]struct{ group, category, requestKey string }{
		"flux":         {"helm.toolkit.fluxcd.io", "", "reconcile.fluxcd.io/requestedAt"},
		"ack":          {"s3.services.k8s.aws", "", ""},
		"crossplane":   {"ec2.aws.example.org", "managed", "crossplane.io/reconcile-requested-at"},
		"cert-manager": {"cert-manager.io", "", ""},
		"gateway-api":  {"gateway.networking.k8s.io", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			parsed := ruletest.Config(t, "policies: {p: {mode: Enforce, preset: "+name+"}}")
			write := ruletest.Case{
				Old: "metadata: {annotations: {crossplane.io/external-name: a}}",
				New: "metadata: {annotations: {reconcileAt: a, crossplane.io/external-name: b}}",
			}
			definition := write.Definition(t)
			spec := definition["spec"].(map[string]any)
			spec["group"] = test.group
			spec["names"].(map[string]any)["categories"] = []any{test.category}
			crd := ruletest.Describe(t, parsed, definition)
			s := pipeline.New(parsed, []config.Resource{crd}, nil)
			c := write.Change(t, ruletest.Main)
			c.Resource.Group = test.group
			if got := string(crd.Policy.Rules.ReconcileRequest.Annotation); !s.Knows(c) && name != "ack" || got != test.requestKey {
				t.Fatalf("it is not governed, or its request key is %q", got)
			}
			if d := s.Decide(policies.Mutating, c); (d.Edits != nil) != (name == "flux") || s.Decide(policies.Validating, c).Findings != nil {
				t.Errorf("edits: %+v; findings: %+v", d.Edits, s.Decide(policies.Validating, c).Findings)
			}
			for _, r := range s.Routes() {
				if r.Resource.Resource == "secrets" || r.Resource.Resource == "pods" || name == "ack" && r.Deny != "" {
					t.Errorf("it has the route %+v", r)
				}
			}
		})
	}
}

func TestAPolicyNamedDefaultsIsNotTheDefaults(t *testing.T) {
	config := ruletest.Config(t, "policies: {defaults: {match: [{groups: ['*']}]}}")
	crd := ruletest.Describe(t, config, ruletest.Case{}.Definition(t))
	if got := crd.Policy.Name; got != "policies.defaults" {
		t.Errorf("got %q", got)
	}
}
