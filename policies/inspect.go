package policies

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/exception"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/rules"
	"github.com/statute-dev/statute/policies/rules/governance"
)

// Inspector judges one CRD and its objects at rest, whatever their mode.
// A CRD that no policy matches is judged by the default rules.
type Inspector struct {
	crd governed
}

// Inspector returns the inspector for a CRD.
func (c *Config) Inspector(crd CRD) Inspector { return Inspector{c.govern(crd)} }

// InspectorOf returns the inspector for an enrolled resource or a child, without its schema.
func (c *Config) InspectorOf(e Enrolment) Inspector {
	crd := CRD{Group: e.Resource.Group, Plural: e.Resource.Resource}
	return Inspector{governed{CRD: crd, config: c, policy: c.named(e.Policy), mode: e.Mode}}
}

// CRD returns the facts of the CRD.
func (i Inspector) CRD() CRD { return i.crd.CRD }

// Rules returns those of the CRD's policy, or else the default ones.
func (i Inspector) Rules() *rules.Set { return i.crd.policy.rules }

// Covers reports whether the policy applies in a namespace.
func (i Inspector) Covers(namespace string) bool { return i.crd.policy.covers(namespace) }

// Enrolment says how the CRD is governed. If it is not, Policy and Mode are
// empty, and the rules are those that a label would switch on.
func (i Inspector) Enrolment(excludedNamespaces ...string) Enrolment {
	e := i.crd.config.emptySnapshot(excludedNamespaces).enrol(i.crd, i.crd.policy.enabled)
	if !i.crd.enrolled() {
		e.Policy, e.Mode = "", ""
		clear(e.Modes)
	}
	return e
}

// Treatment is equal for two configs that treat the resource alike.
func (i Inspector) Treatment() string {
	p, file := i.crd.policy, i.crd.config.file
	exceptions := slices.DeleteFunc(slices.Clone(p.exceptions), func(e exception.Named) bool { return !e.Resources.Admits(i.crd.GroupResource().String()) })
	mode := i.crd.mode
	if i.crd.versions == nil {
		// It is a child, which no label can give another mode.
		mode = p.mode
	}
	return jsonmap.Key([]any{p.name, mode.AtMost(file.MaxMode), p.rules, p.namespaces, p.exempt, exceptions, file.NamespaceSelector})
}

// Schema judges each served version of a CRD in a file.
func (i Inspector) Schema() []check.Finding { return append(i.schema(check.Lint), i.foreseen()...) }

// foreseen judges the write with which a controller that is known to give no generation says that it is done.
func (i Inspector) foreseen() (findings []check.Finding) {
	if !i.crd.kindReader().Habits.GivesNoGeneration {
		return nil
	}
	metadata := map[string]any{"generation": int64(1)}
	done := map[string]any{"conditions": []any{map[string]any{"type": "Ready", "status": "True"}}}
	for _, version := range i.crd.Versions() {
		c := i.change(version, "", "")
		c.Subresource, c.Old, c.Object = "status", map[string]any{"metadata": metadata}, map[string]any{"metadata": metadata, "status": done}
		for _, f := range i.judge(check.Scan, c, false) {
			if f.Check == observedgeneration.Missing().Name && f.Blocks() {
				f.Version, f.Path = version, "status"
				f.Message = "its controller sets no observedGeneration, so Enforce would deny each status that says ready; " +
					"add an exception for this check, or set observedGeneration.mode to Warn"
				findings = append(findings, f)
			}
		}
	}
	return findings
}

// StoredSchema judges each served version of a CRD in a cluster.
func (i Inspector) StoredSchema() []check.Finding { return i.schema(check.Scan) }

func (i Inspector) schema(judge check.Judges) []check.Finding {
	g := i.crd
	about := i.change("", "", g.GroupResource().String())
	var findings []check.Finding
	for _, f := range g.checkSchema(judge, g.policy.enabled) {
		findings = append(findings, f.binding.decideAtRest(about, f.Finding))
	}
	paths := i.listedPaths()
	for _, name := range g.Versions() {
		for _, r := range i.run(judge, about, governance.Listing{Paths: paths, Schema: g.Version(name)}) {
			r.Version = name
			findings = append(findings, r)
		}
	}
	return findings
}

// listedPaths leaves out those of a preset and of the defaults, which few of an operator's kinds have.
func (i Inspector) listedPaths() []fieldpath.Path {
	listed := func(enabled []check.Options) (paths []fieldpath.Path) {
		for _, options := range enabled {
			if reader, ok := options.(check.PathReader); ok {
				paths = append(paths, reader.ListedPaths()...)
			}
		}
		return paths
	}
	given := listed(i.crd.config.operatorNamed(i.crd.policy.preset).rules.Enabled())
	return slices.DeleteFunc(listed(i.crd.policy.enabled), func(path fieldpath.Path) bool {
		return slices.ContainsFunc(given, func(other fieldpath.Path) bool { return slices.Equal(path, other) })
	})
}

// Stored judges an object in a cluster: its status, and what creating it again would meet.
func (i Inspector) Stored(version, namespace string, object map[string]any) []check.Finding {
	c := i.change(version, namespace, jsonmap.Text(object, "metadata", "name"))
	c.Object = object
	findings := i.judge(check.Scan, c, true)
	c.Subresource = "status"
	c.Old = map[string]any{"metadata": object["metadata"]}
	return slices.Concat(findings, i.judge(check.Scan, c, true), i.Stamps(version, object))
}

// Manifest judges an object that is yet to be applied. Its status is ignored.
func (i Inspector) Manifest(version, namespace string, object map[string]any) []check.Finding {
	c := i.change(version, namespace, jsonmap.Text(object, "metadata", "name"))
	c.Object = object
	return i.judge(check.Lint, c, true)
}

// Links judges an object's place among the others.
func (i Inspector) Links(object types.NamespacedName, links dependson.Links) []check.Finding {
	edges := i.crd.policy.rules.Edges()
	if edges.Limit() == check.Disabled || !i.crd.policy.covers(object.Namespace) {
		return nil
	}
	// Without the rule, nobody has said that the list refers to this same resource.
	links.Unsure = links.Unsure || i.crd.policy.rules.DependsOn == nil
	return i.run(check.Scan, i.change("", object.Namespace, object.Name), edges.ReadLinks(object, links))
}

// Census returns a function that judges the identity of each stored object against those before it.
func (i Inspector) Census() func(metav1.Object) []check.Finding {
	identity := &i.crd.policy.rules.ChildIdentity
	census := childidentity.NewCensus(identity, i.crd.config.ownerKeys())
	return func(o metav1.Object) []check.Finding {
		if !i.crd.policy.has(identity) {
			return nil
		}
		return i.run(check.Scan, i.change("", o.GetNamespace(), o.GetName()), census.Read(o))
	}
}

// Unreadable reports that the objects could not be listed.
func (i Inspector) Unreadable(cause error) []check.Finding {
	return i.run(check.Scan, i.change("", "", ""), governance.Refusal{Cause: cause})
}

func (i Inspector) change(version, namespace, name string) check.Request {
	return check.Request{Resource: i.crd.GroupResource().WithVersion(version), Namespace: namespace, Name: name}
}

func (i Inspector) run(judge check.Judges, about check.Request, facts check.Facts) []check.Finding {
	return i.findings(binding{policy: i.crd.policy}, judge, about, facts)
}

func (i Inspector) findings(b binding, judge check.Judges, about check.Request, facts check.Facts) []check.Finding {
	var findings []check.Finding
	for _, f := range check.Run(i.crd.config.checks, judge, facts) {
		findings = append(findings, b.decideAtRest(about, f))
	}
	return findings
}

func (i Inspector) judge(judge check.Judges, c check.Request, atRest bool) []check.Finding {
	p := i.crd.policy
	if !p.covers(c.Namespace) {
		return nil
	}
	t := i.crd.target(i.crd.Version(c.Resource.Version), c.Subresource)
	t.AtRest = atRest
	var findings []check.Finding
	for n, options := range slices.Concat(p.enabled, p.rules.Implied()) {
		t.Implied = atRest && n >= len(p.enabled)
		if reader := options.Bind(t); reader != nil {
			findings = append(findings, i.findings(i.crd.binding(options, check.Enforce), judge, c, reader.Read(c))...)
		}
	}
	return findings
}

// SpecPaths lists the fields of spec that some rule reads. With those and its metadata, a manifest is judged as it would be whole.
func (c *Config) SpecPaths() [][]string {
	var paths [][]string
	for _, p := range append([]*policy{c.defaults}, c.policies...) {
		for _, path := range p.schemaPaths() {
			if path[0] == "spec" {
				paths = append(paths, path)
			}
		}
	}
	slices.SortFunc(paths, slices.Compare)
	return slices.CompactFunc(paths, slices.Equal)
}
