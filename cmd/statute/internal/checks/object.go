package checks

import (
	"fmt"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/rule"
	"github.com/statute-dev/statute/policies/spectrigger"
	"github.com/statute-dev/statute/policies/statuschurn"
)

// Creation stands for the creation of an object by nobody in particular.
func Creation(r config.Resource, version, namespace string, object map[string]any) check.Request {
	name := jsonmap.Text(object, "metadata", "name")
	return check.Request{Resource: r.GroupResource().WithVersion(version), Namespace: namespace, Name: name, Object: object, AtRest: true}
}

// StatusWrite stands for a write that takes an object's status from one version to another.
func StatusWrite(r config.Resource, version string, before, after map[string]any) check.Request {
	request := Creation(r, version, jsonmap.Text(after, "metadata", "namespace"), after)
	request.Subresource, request.Old, request.AtRest = "status", before, false
	return request
}

// Admission finds what Enforce would, also by the optional rules that the config does not mention. Those deny nothing.
func Admission(r config.Resource, request check.Request) []check.Finding {
	rules, capped := r.Policy.Rules, check.Limited{Mode: check.Ceiling(check.Warn)}
	if rules.Conditions == nil {
		rules.Conditions = &conditions.Options{Limited: capped}
	}
	if rules.StatusChurn == nil {
		rules.StatusChurn = &statuschurn.Options{}
		rules.StatusChurn.Default()
	}
	if rules.DependsOn == nil {
		rules.DependsOn = rules.Edges()
		rules.DependsOn.Limited = capped
	}
	return policies.Preview(r, rules.Enabled(), request)
}

// Object evaluates what creating an object would meet, and what admission lets pass in silence.
func Object(r config.Resource, creation check.Request) []check.Finding {
	if !r.Policy.Covers(creation.Namespace) {
		return nil
	}
	excuse := func(findings []check.Finding) []check.Finding {
		return r.Excuse(creation.Namespace, creation.Name, findings...)
	}
	return slices.Concat(excuse(loneAlias(r, creation)), Admission(r, creation), excuse(supportedTriggers(r, creation)))
}

// loneAlias finds an alias that the controller will not read. Beside a request, one with another value may just be the older of the two.
func loneAlias(r config.Resource, creation check.Request) []check.Finding {
	options := r.Policy.Rules.ReconcileRequest
	alias, found := options.AliasIn(creation.Object)
	_, isRequested := jsonmap.Map(creation.Object, "metadata", "annotations")[options.ActiveKey()]
	if !options.IsEnabled() || !found || isRequested {
		return nil
	}
	return []check.Finding{check.New("reconcile-request/alias", fieldpath.At("metadata", "annotations", alias).String(),
		"%s is set without %s, which is the key that the controller reads; use that key", alias, options.Annotation)}
}

// supportedTriggers notes each field such as spec.restartAt, which its operator supports.
func supportedTriggers(r config.Resource, creation check.Request) (findings []check.Finding) {
	options := r.Policy.Rules.SpecTrigger
	for _, path := range options.Supported() {
		if options.IsEnabled() && spectrigger.Sets(creation, path, r.Version(creation.Resource.Version).Fields[path]) {
			findings = append(findings, check.New("spec-trigger/vendor", path, supportedTrigger, path))
		}
	}
	return findings
}

// MissingDependencies reports those of an object. At admission that is normal.
func MissingDependencies(r config.Resource, object graph.Key, missing []graph.Key) (findings []check.Finding) {
	const message = "%s names %s, which was not found; create it, or remove that entry"
	path := string(r.Policy.Rules.Edges().Path)
	for _, key := range missing[:min(len(missing), rule.MaxRepeats)] {
		f := check.New("depends-on/missing", path, message, path, text.Show(strings.TrimPrefix(key.String(), "/")))
		f.PublicMessage = fmt.Sprintf(message, path, dependson.NameIn(object.Namespace, key))
		if r.Policy.Rules.DependsOn == nil {
			// Nobody has said that the list refers to this same resource.
			f = f.AsHint()
		}
		findings = append(findings, f)
	}
	return aboutEdges(r, object, findings...)
}

// Cycle reports one on its first object. Admission's check finds an object that needs itself.
func Cycle(r config.Resource, cycle []graph.Key) []check.Finding {
	if len(cycle) < 2 {
		return nil
	}
	return aboutEdges(r, cycle[0], r.Policy.Rules.Edges().CycleFinding(cycle))
}

func aboutEdges(r config.Resource, object graph.Key, findings ...check.Finding) []check.Finding {
	if !r.Policy.Rules.Edges().IsEnabled() || !r.Policy.Covers(object.Namespace) {
		return nil
	}
	return r.Excuse(object.Namespace, object.Name, findings...)
}
