package childidentity

import (
	"strings"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies/rule"
)

const (
	serviceAccount = "system:serviceaccount:"
	// HandOverKey is the annotation that releases one object.
	HandOverKey = "statute.dev/hand-over"
	handOver    = "hand-over"
	wayOut      = "keep it, or make the change as one of the policy's childIdentity.writers"
)

type guard struct{ options *Options }

// key is a key in metadata.labels or metadata.annotations.
type key struct{ in, name string }

func (o *Options) keys() []key {
	var all []key
	for _, name := range o.Labels {
		all = append(all, key{"labels", string(name)})
	}
	for _, name := range o.Annotations {
		all = append(all, key{"annotations", string(name)})
	}
	return all
}

func (k key) of(object map[string]any) (value string, has bool) {
	value, has = jsonmap.Map(object, "metadata", k.in)[k.name].(string)
	return value, has
}

func (k key) path() string { return fieldpath.At("metadata", k.in, k.name).String() }

// childWrite is one to a guarded object, by someone who may not re-key it.
type childWrite struct {
	check.Request
	options *Options
}

func (g guard) read(c check.Request) (childWrite, bool) {
	o := g.options
	mayRekey := c.User == "system:kube-controller-manager" || strings.HasPrefix(c.User, serviceAccount+"kube-system:") ||
		o.Writers.Match(c.User, c.Groups) ||
		strings.HasPrefix(c.User, serviceAccount) && o.Writers.FieldManagers.Match(c.FieldManager)
	isSkipped := o.SkipsOwned() && len(owners(c.Old)) > 0
	return childWrite{c, o}, !mayRekey && !isSkipped
}

// SkipsOwned reports whether an object with an owner reference is not guarded.
func (o *Options) SkipsOwned() bool { return o.SkipOwned && !o.ControllerRef }

func owners(object map[string]any) []any { return jsonmap.List(object, "metadata", "ownerReferences") }

func (o *Options) handsOver(object map[string]any) bool {
	_, annotated := key{"annotations", HandOverKey}.of(object)
	return o.HandOver && annotated
}

func (w childWrite) violation(path string, details rule.Details) rule.Violation {
	details["handover"] = ""
	if w.options.HandOver {
		details["handover"] = ", or release this object with: " + check.AnnotateCommand(w.Request) + " " + HandOverKey + "=REASON"
	}
	v := rule.Violation{Path: path, Details: details}
	if w.options.handsOver(w.Old) || w.options.handsOver(w.Object) {
		v.Waiver = handOver
	}
	return v
}

func (g guard) celOptions() cel.Options {
	o := g.options
	return cel.Options{
		"identityLabels":      cel.List(o.Labels),
		"identityAnnotations": cel.List(o.Annotations),
		"guardsOwner":         cel.Bool(o.ControllerRef),
		"skipsOwned":          cel.Bool(o.SkipsOwned()),
		"allowsHandOver":      cel.Bool(o.HandOver),
		"writerUsers":         cel.Text(o.Writers.Users.Regexp()),
		"writerGroups":        cel.Text(o.Writers.Groups.JoinedRegexp()),
		"writerManagers":      cel.Text(o.Writers.FieldManagers.Regexp()),
	}
}

// Rule is the whole rule. Its short test passes a write that keeps each key, and the owners if they are guarded.
var Rule = rule.Rule[childWrite]{
	Name:   Name,
	Checks: []rule.Check[childWrite]{changed, removed, owner},
	CEL: rule.CEL{
		Passes: `keepsKeys(identityLabels, labels, storedLabels) && keepsKeys(identityAnnotations, annotations, storedAnnotations)
			&& (!guardsOwner || owners == storedOwners)`,
		Decidable: "!tooManyGroups(writerGroups, 8000000) && (!guardsOwner || size(owners) <= 1024 && size(storedOwners) <= 1024)",
		Facts: `
option identityLabels, identityAnnotations, guardsOwner, skipsOwned, allowsHandOver, writerUsers, writerGroups, writerManagers
keepsKeys(keys, now, was) = keys.all(key, !(key in was) || key in now && same(now[key], was[key]))
shared owners = asList(object.metadata.ownerReferences)
shared storedOwners = oldObject != null ? asList(oldObject.metadata.ownerReferences) : []
mayRekey = user == 'system:kube-controller-manager' || user.startsWith('system:serviceaccount:kube-system:')
    || named(user, writerUsers) || inGroups(writerGroups, 8000000)
    || user.startsWith('system:serviceaccount:') && named(fieldManager, writerManagers)
shared guarded = !mayRekey && !(skipsOwned && storedOwners != [])
handedOver = allowsHandOver && ('` + HandOverKey + `' in annotations || '` + HandOverKey + `' in storedAnnotations)
identityRemedy = "` + wayOut + `"
    + (allowsHandOver ? ', or release this object with: ' + annotateCommand + ' ` + HandOverKey + `=REASON' : '')
`,
	},
}
