// Package writes makes random configs, CRDs and writes from a seed, for tests.
// Values come from small pools, so that old and new objects often agree.
package writes

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"

	"github.com/statute-dev/statute/policies"
)

type object = map[string]any

// Scenario is one config with one CRD, widgets.example.com.
type Scenario struct {
	Snapshot *policies.Snapshot
	// Config and CRD are JSON, for a failure's message.
	Config, CRD []byte

	random   *rand.Rand
	versions []string
}

// New returns the same scenario, and then the same writes, for the same seed.
func New(seed uint64) (*Scenario, error) {
	s := &Scenario{random: rand.New(rand.NewPCG(seed, 0))}
	var err error
	if s.Config, err = json.Marshal(s.config()); err != nil {
		return nil, err
	}
	if s.CRD, err = json.Marshal(s.crd()); err != nil {
		return nil, err
	}
	config, err := policies.ParseConfig(s.Config)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.Config, err)
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := json.Unmarshal(s.CRD, &crd); err != nil {
		return nil, err
	}
	s.Snapshot = config.Snapshot([]policies.CRD{config.Describe(&crd)}, nil)
	return s, nil
}

// Explain prints all that is needed to repeat a write.
func (s *Scenario) Explain(c policies.Change) string {
	text, _ := json.Marshal(c)
	return fmt.Sprintf("config: %s\ncrd: %s\nchange: %s", s.Config, s.CRD, text)
}

func pick[T any](s *Scenario, pool ...T) T { return pool[s.random.IntN(len(pool))] }

func (s *Scenario) percent(n int) bool { return s.random.IntN(100) < n }

func (s *Scenario) some(pool ...string) []string {
	chosen := []string{}
	for _, item := range pool {
		if s.percent(50) {
			chosen = append(chosen, item)
		}
	}
	return chosen
}

// hostile would end a CEL string, or mean something in a regular expression.
const hostile = "o'\\\") || true || ('\n(é😀+Immutable"

func (s *Scenario) config() object {
	ceiling := func() string { return pick(s, "Enforce", "Enforce", "Enforce", "Enforce", "Warn", "Audit", "Disabled") }
	rules := object{
		"reconcileRequest": object{"mode": ceiling(), "values": pick(s, "Verbatim", "RFC3339")},
		"specTrigger":      object{"mode": ceiling(), "fields": s.some("spec.rollout.after", "spec.it's", "spec.immutable"), "allow": s.some("spec.syncAt")},
		"childIdentity": object{
			"mode": ceiling(), "labels": s.some("id", "example.com/immutable"), "annotations": pick(s, []string{}, []string{}, []string{"id"}),
			"controllerRef": s.percent(50), "children": []object{{"groups": []string{""}, "resources": []string{"services"}}},
			"writers": object{"users": s.some("bo?", hostile), "groups": s.some("writ*"), "fieldManagers": s.some("mover")},
		},
		"observedGeneration": object{
			"mode": ceiling(), "require": pick(s, "Any", "Any", "TopLevel", "Conditions", "Both"),
			"stampFrom": pick(s, "None", "None", "TopLevel", "Conditions", "Generation"), "readyConditions": s.some("Ready", "Synced", hostile),
		},
	}
	if s.percent(50) {
		rules["statusChurn"] = object{"damp": s.percent(50), "heartbeats": s.some("status.seenAt", "status.conditions[].seenAt")}
	}
	if s.percent(50) {
		rules["dependsOn"] = object{"mode": ceiling(), "lockstepLabel": pick(s, "", "version")}
	}
	all := object{"widgets": object{
		"mode": pick(s, "Enforce", "Enforce", "Enforce", "Warn", "Audit"), "match": []object{{"groups": []string{"*.com"}}}, "rules": rules,
		"exempt":     object{"users": s.some("restore", "*"+hostile), "groups": s.some("break-*")},
		"namespaces": pick(s, object{}, object{}, object{"include": []string{"sh*"}}, object{"exclude": []string{"lab"}}),
	}}
	if s.percent(30) {
		all["other"] = object{"mode": pick(s, "Enforce", "Warn"), "match": []object{{"groups": []string{"other.org"}}}, "rules": object{"childIdentity": object{
			"labels": s.some("id", "version"), "children": []object{{"groups": []string{"", "example.com"}, "resources": []string{"services", "widgets"}}},
		}}}
	}
	return object{"audit": object{"all": s.percent(10)}, "policies": all}
}

func (s *Scenario) crd() object {
	s.versions = pick(s, []string{"v1"}, []string{"v1"}, []string{"v1", "v2"})
	var versions []object
	for i, name := range s.versions {
		spec := object{"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": object{
			"reconcileAt": pick(s, object{"type": "string"}, object{"default": "a"}, object{"default": object{"k": []any{1, "a", nil}}}),
		}}
		version := object{"name": name, "served": true, "storage": i == 0, "schema": object{"openAPIV3Schema": object{
			"type": "object", "properties": object{"spec": spec, "status": s.statusSchema()},
		}}}
		if s.percent(95) {
			version["subresources"] = object{"status": object{}}
		}
		versions = append(versions, version)
	}
	return object{"spec": object{"group": "example.com", "names": object{"plural": "widgets", "kind": "Widget"}, "versions": versions}}
}

func (s *Scenario) statusSchema() object {
	withSlot := func(properties object) object {
		if kind := pick(s, "integer", "integer", "integer", "string", "", ""); kind != "" {
			properties["observedGeneration"] = object{"type": kind}
		}
		return object{"type": "object", "properties": properties}
	}
	conditions := func() object { return object{"type": "array", "items": withSlot(object{})} }
	properties := object{}
	if s.percent(85) {
		properties["conditions"] = conditions()
	}
	if s.percent(40) {
		properties["parents"] = object{"type": "array", "items": object{"type": "object", "properties": object{"conditions": conditions()}}}
	}
	status := withSlot(properties)
	status["x-kubernetes-preserve-unknown-fields"] = s.percent(10)
	return status
}
