// Package matrix lists the ordinary writes that the benchmarks time, and the policies under which they do.
package matrix

import (
	"fmt"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"github.com/statute-dev/statute/e2e/lab"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/presets"
	"github.com/statute-dev/statute/webhook/pipeline"
)

// Policy is one rule or one preset, for the CRDs of a group of its own.
type Policy struct {
	Name string
	// fields are its preset or its rules.
	fields string
}

// Policies has each default rule alone, those four together, each other rule beside them, and each preset.
func Policies() []Policy {
	defaults := []string{"reconcileRequest", "specTrigger", "childIdentity", "observedGeneration"}
	all := []Policy{{"defaults", "rules: {}"}}
	for _, rule := range defaults {
		var off []string
		for _, other := range defaults {
			if other != rule {
				off = append(off, other+": {mode: Disabled}")
			}
		}
		all = append(all, Policy{strings.ToLower(rule), "rules: {" + strings.Join(off, ", ") + "}"})
	}
	for _, rule := range []string{"conditions", "statusChurn", "dependsOn"} {
		all = append(all, Policy{strings.ToLower(rule), "rules: {" + rule + ": {}}"})
	}
	for _, preset := range presets.Names() {
		all = append(all, Policy{preset, "preset: " + preset})
	}
	return all
}

// Group is that of the policy's CRDs.
func (p Policy) Group() string { return p.Name + ".example.com" }

// CRDs are one whose status has conditions, and one whose status has parents with conditions.
func (p Policy) CRDs() []string {
	nested := "{type: object, properties: {parents: {type: array, items: " + lab.ConditionsOnly + "}}}"
	return []string{lab.CRD(p.Group(), flatKind, lab.Slotted), lab.CRD(p.Group(), nestedKind, nested)}
}

// Crowd is how many policies a large platform has.
const Crowd = 50

// Others are those that fill the policies up to a crowd. Each has options, an exemption and an exception of its own.
func Others(count int) []Policy {
	requirements := []string{"Any", "TopLevel", "Conditions"}
	var all []Policy
	for i := range count {
		more := ""
		if i%5 == 4 {
			more += ", statusChurn: {damp: true}"
		}
		if i%7 == 6 {
			more += ", conditions: {}"
		}
		all = append(all, Policy{fmt.Sprint("team", i), fmt.Sprintf(`exempt: {users: [restore-%[1]d]},
  exceptions: {old: {reason: not migrated, mode: Warn, namespaces: [legacy-%[1]d]}},
  rules: {reconcileRequest: {annotation: g%[1]d.example.org/requestedAt}, specTrigger: {fields: [spec.field%[2]d]},
    childIdentity: {labels: [g%[1]d.example.org/id]}, observedGeneration: {require: %[3]s, readyConditions: [Ready, Done%[1]d]}%[4]s}`,
			i, i%40, requirements[i%len(requirements)], more)})
	}
	return all
}

// In is the policy's entry in a config.
func (p Policy) In(mode check.Mode) string {
	return fmt.Sprintf("%s: {mode: %s, match: [{groups: [%s]}], %s}", p.Name, mode, p.Group(), p.fields)
}

// Config puts some policies in a mode.
func Config(mode check.Mode, all ...Policy) string {
	var entries []string
	for _, p := range all {
		entries = append(entries, p.In(mode))
	}
	return "{policies: {" + strings.Join(entries, ",\n  ") + "}}"
}

// Setting is what is installed at one time, and the policies whose writes are timed then.
type Setting struct {
	Name             string
	Installed, Timed []Policy
}

// Settings has each policy alone, and last all of them in a crowd.
func Settings() []Setting {
	var all []Setting
	for _, p := range Policies() {
		all = append(all, Setting{"alone", []Policy{p}, []Policy{p}})
	}
	return append(all, Setting{fmt.Sprint("among ", Crowd), append(Policies(), Others(Crowd-len(Policies()))...), Policies()})
}

// Snapshot is what the server makes of some policies in a mode.
func Snapshot(t lab.T, mode check.Mode, installed []Policy) *pipeline.Snapshot {
	parsed, err := config.Parse([]byte(Config(mode, installed...)))
	lab.Must(t, err)
	var crds []config.Resource
	for _, p := range installed {
		for _, text := range p.CRDs() {
			var crd apiextensionsv1.CustomResourceDefinition
			lab.Must(t, yaml.Unmarshal([]byte(text), &crd))
			crds = append(crds, parsed.Describe(&crd))
		}
	}
	return pipeline.New(parsed, crds, nil)
}
