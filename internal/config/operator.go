package config

import (
	"slices"
	"sync"

	"github.com/statute-dev/statute/internal/presets"
)

// operator is a preset as it is shipped.
type operator struct {
	presets.Operator
	name Preset
	spec PolicySpec
}

// operators starts with the defaults, which have no name and match nothing.
var operators = sync.OnceValue(func() (all []operator) {
	for _, name := range append([]string{""}, presets.Names()...) {
		// The presets are tested, and the defaults have no file.
		known, _ := presets.ReadOperator(name)
		all = append(all, operator{known, Preset(name), bare(Preset(name))})
	}
	return all
})

func operatorOf(name Preset) operator {
	at := slices.IndexFunc(operators(), func(o operator) bool { return o.name == name })
	return operators()[max(at, 0)]
}

// Spec is what the preset, or else the defaults, give a policy that sets nothing.
func (p Preset) Spec() PolicySpec { return operatorOf(p).spec }

// Operators has what the presets know, for a command that is about no one policy.
func Operators() (all []presets.Operator) {
	for _, o := range operators() {
		all = append(all, o.Operator)
	}
	return all
}

// Operator goes by the policy's preset, then by the CRD, and then by the request key that it is taken to read.
func (r Resource) Operator() presets.Operator {
	key := r.Policy.Rules.ReconcileRequest.Annotation
	named := operators()[1:]
	for _, fits := range []func(operator) bool{
		func(o operator) bool { return o.name == r.Policy.Preset },
		func(o operator) bool { return o.spec.Matches(r.CRD) },
		func(o operator) bool { return key != "" && key == o.spec.Rules.ReconcileRequest.Annotation },
	} {
		if at := slices.IndexFunc(named, fits); at >= 0 {
			return named[at].Operator
		}
	}
	return presets.Operator{}
}

// DiscardsStatusErrors holds with or without the operator's preset.
func (r Resource) DiscardsStatusErrors() bool {
	return slices.ContainsFunc(operators(), func(o operator) bool {
		return o.DiscardsStatusErrors && (o.name == r.Policy.Preset || o.spec.Matches(r.CRD))
	})
}
