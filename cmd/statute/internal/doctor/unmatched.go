package doctor

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/childidentity"
)

// unmatched finds the policies and entries that fit nothing. served lists the cluster's resources, and is called only if need be.
func unmatched(c *config.Config, crds []config.Resource, served func() []schema.GroupResource) (findings []check.Finding) {
	served = sync.OnceValue(served)
	for _, p := range c.Active {
		findings = slices.Concat(findings, unmatchedCRDs(p, crds), unmatchedChildren(p, served))
	}
	return findings
}

// misfit names the nearest of the like names that the cluster has. Most often a name is misspelled.
func misfit(p *config.Policy, field, sought string, present []string) check.Finding {
	path, nearest := "policies."+text.Plain(p.Name)+field, ""
	if len(present) > 0 {
		nearest = ", where the nearest is " + text.Plain(text.Nearest(sought, present))
	}
	return check.New("policy/unmatched", path,
		"%s fits nothing in the cluster%s; check its spelling, unless the resource is yet to be installed", path, nearest)
}

// unmatchedCRDs takes a preset's entries as one, since few clusters have all of an operator's groups.
func unmatchedCRDs(p *config.Policy, crds []config.Resource) (findings []check.Finding) {
	for i, m := range p.Match {
		if !slices.ContainsFunc(crds, func(crd config.Resource) bool { return m.Selects(crd.CRD) }) {
			sought, present := namesFor(m, crds)
			findings = append(findings, misfit(p, fmt.Sprintf(".match[%d]", i), sought, present))
		}
	}
	switch isPresets := jsonmap.Key(p.Match) == jsonmap.Key(p.Preset.Spec().Match); {
	case !isPresets:
		return findings
	case len(findings) < len(p.Match):
		return nil
	}
	sought, present := namesFor(p.Match[0], crds)
	return []check.Finding{misfit(p, "", sought, present)}
}

// namesFor spells an entry, and each CRD by the fields that the entry has.
func namesFor(m config.Match, crds []config.Resource) (sought string, present []string) {
	spell := func(plural, group string) string {
		if len(m.Resources) == 0 {
			plural = ""
		}
		if len(m.Groups) == 0 {
			group = ""
		}
		return strings.Trim(plural+"."+group, ".*")
	}
	named := spell(cmp.Or(m.Resources.Strings()...), cmp.Or(m.Groups.Strings()...))
	names := sets.New[string]()
	for _, crd := range crds {
		switch {
		case named != "":
			names.Insert(spell(crd.Plural, crd.Group))
		case len(m.Categories) > 0:
			names.Insert(crd.Categories...)
		default:
			for key, value := range crd.Labels {
				names.Insert(key + "=" + value)
			}
		}
	}
	return cmp.Or(named, cmp.Or(m.Categories...), m.Selector().String()), sets.List(names)
}

func unmatchedChildren(p *config.Policy, served func() []schema.GroupResource) (findings []check.Finding) {
	identity := p.Rules.ChildIdentity
	if !identity.IsEnabled() || jsonmap.Key(identity.Children) == jsonmap.Key(p.Preset.Spec().Rules.ChildIdentity.Children) {
		return nil
	}
	for i := range identity.Children {
		sought := (&childidentity.Options{Children: identity.Children[i : i+1]}).Resources()
		if len(sought) == 0 || slices.ContainsFunc(served(), func(r schema.GroupResource) bool { return slices.Contains(sought, r) }) {
			continue
		}
		var present []string
		for _, r := range served() {
			present = append(present, r.String())
		}
		findings = append(findings, misfit(p, fmt.Sprintf(".rules.childIdentity.children[%d]", i), sought[0].String(), present))
	}
	return findings
}
