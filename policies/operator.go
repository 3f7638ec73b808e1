package policies

import (
	"slices"

	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/presets"
	"github.com/statute-dev/statute/policies/rules"
)

// operator is a preset as it is shipped.
type operator struct {
	presets.Operator
	name  config.Preset
	match []matcher
	rules *rules.Set
}

// readOperators starts with the defaults, which have no name and match nothing.
func readOperators() []operator {
	var all []operator
	for _, name := range append([]string{""}, presets.Names()...) {
		bare := config.Bare(config.Preset(name))
		// The presets are tested, and the defaults have no file.
		known, _ := presets.ReadOperator(name)
		all = append(all, operator{known, config.Preset(name), matchers(bare.Match), &bare.Rules})
	}
	return all
}

func (c *Config) operatorNamed(name config.Preset) operator {
	all := c.operators()
	return all[max(0, slices.IndexFunc(all, func(o operator) bool { return o.name == name }))]
}

// Operator goes by the policy's preset, then by the CRD, and then by the request key that it is taken to read.
func (i Inspector) Operator() presets.Operator {
	g := i.crd
	named := g.config.operators()[1:]
	for _, fits := range []func(operator) bool{
		func(o operator) bool { return o.name == g.policy.preset },
		func(o operator) bool { return matches(o.match, g.CRD) },
		func(o operator) bool {
			key := o.rules.ReconcileRequest.Annotation
			return key != "" && key == g.policy.rules.ReconcileRequest.Annotation
		},
	} {
		if at := slices.IndexFunc(named, fits); at >= 0 {
			return named[at].Operator
		}
	}
	return presets.Operator{}
}

// discardsStatusErrors holds with or without the operator's preset.
func (g governed) discardsStatusErrors() bool {
	return slices.ContainsFunc(g.config.operators(), func(o operator) bool {
		return o.DiscardsStatusErrors && (o.name == g.policy.preset || matches(o.match, g.CRD))
	})
}

// Trees lists the kinds that, as some preset knows, apply a folder of a repository.
func (c *Config) Trees() []presets.Tree {
	var trees []presets.Tree
	for _, o := range c.operators() {
		trees = append(trees, o.Trees...)
	}
	return trees
}

// ownerKeys are those of all presets, since a policy without one may list the same keys.
func (c *Config) ownerKeys() []string {
	var keys []string
	for _, o := range c.operators() {
		keys = append(keys, o.OwnerKeys...)
	}
	return keys
}
