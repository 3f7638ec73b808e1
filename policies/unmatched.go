package policies

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/rules/governance"
)

// Unmatched finds the policies and entries that fit nothing. served lists the cluster's resources, and is called only if need be.
func (c *Config) Unmatched(crds []CRD, served func() []schema.GroupResource) []check.Finding {
	var findings []check.Finding
	served = sync.OnceValue(served)
	for _, p := range c.policies {
		for _, misfit := range slices.Concat(c.unmatchedCRDs(p, crds), c.unmatchedChildren(p, served)) {
			misfit.Path = "policies." + text.Plain(p.name) + misfit.Path
			findings = append(findings, check.Run(c.checks, check.Doctor, misfit)...)
		}
	}
	return findings
}

// unmatchedCRDs takes a preset's entries as one, since few clusters have all of an operator's groups.
func (c *Config) unmatchedCRDs(p *policy, crds []CRD) (misfits []governance.Misfit) {
	for i, m := range p.match {
		if !slices.ContainsFunc(crds, func(crd CRD) bool { return matches(p.match[i:i+1], crd) }) {
			misfits = append(misfits, m.misfit(fmt.Sprintf(".match[%d]", i), crds))
		}
	}
	switch isPresets := jsonmap.Key(p.match) == jsonmap.Key(c.operatorNamed(p.preset).match); {
	case !isPresets:
		return misfits
	case len(misfits) < len(p.match):
		return nil
	}
	misfits[0].Path = ""
	return misfits[:1]
}

// misfit spells each CRD by the fields that the entry has.
func (m matcher) misfit(path string, crds []CRD) governance.Misfit {
	spell := func(plural, group string) string {
		return strings.Trim(strings.Repeat(plural, min(1, len(m.Resources)))+"."+strings.Repeat(group, min(1, len(m.Groups))), ".*")
	}
	named := spell(cmp.Or(m.Resources.Strings()...), cmp.Or(m.Groups.Strings()...))
	misfit := governance.Misfit{Path: path, Sought: cmp.Or(named, cmp.Or(m.Categories...), m.selector.String())}
	present := sets.New[string]()
	for _, crd := range crds {
		switch {
		case named != "":
			present.Insert(spell(crd.Plural, crd.Group))
		case len(m.Categories) > 0:
			present.Insert(crd.categories...)
		default:
			for key, value := range crd.labels {
				present.Insert(key + "=" + value)
			}
		}
	}
	misfit.Present = sets.List(present)
	return misfit
}

func (c *Config) unmatchedChildren(p *policy, served func() []schema.GroupResource) (misfits []governance.Misfit) {
	identity := &p.rules.ChildIdentity
	if !p.has(identity) || jsonmap.Key(identity.Children) == jsonmap.Key(c.operatorNamed(p.preset).rules.ChildIdentity.Children) {
		return nil
	}
	for i := range identity.Children {
		sought := (&childidentity.Options{Children: identity.Children[i : i+1]}).Resources()
		if len(sought) == 0 || slices.ContainsFunc(served(), func(r schema.GroupResource) bool { return slices.Contains(sought, r) }) {
			continue
		}
		misfit := governance.Misfit{Path: fmt.Sprintf(".rules.childIdentity.children[%d]", i), Sought: sought[0].String()}
		for _, r := range served() {
			misfit.Present = append(misfit.Present, r.String())
		}
		misfits = append(misfits, misfit)
	}
	return misfits
}
