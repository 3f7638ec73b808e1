package scan

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/duration"

	"github.com/statute-dev/statute/cmd/statute/internal/checks"
	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/cmd/statute/internal/kind"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/graph"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/policies"
	"github.com/statute-dev/statute/retrofit"
)

func (r *run) scanCRD(ctx context.Context, crd config.Resource) {
	row := r.start(enrolmentOf(crd, r.ExcludeNamespaces), crd)
	row.Active = r.inForce(crd, func(c *config.Config) config.Resource { return c.Resource(crd.CRD) })
	row.Retrofit = crd.Retrofit().Progress()
	r.report(row, finding.OfCRD(row.Resource), append(checks.CRD(crd), crd.Excuse("", crd.Name(), crd.Retrofit().CheckApplied()...)...)...)

	versions := crd.Versions()
	if len(versions) == 0 || r.Namespace != "" && !crd.Namespaced {
		return
	}
	source := listing.Source{Resource: crd.GroupResource().WithVersion(versions[0]), Namespace: r.Namespace}
	ofKind := finding.Subject{APIVersion: source.Resource.GroupVersion().String(), Kind: crd.Kind, Version: versions[0]}
	census, mutator := newCensus(crd), crd.Retrofit().Mutator(versions[0])
	var all graph.Graph
	var dependants []graph.Node
	err := cluster.Each(ctx, r.Client, source, func(o *unstructured.Unstructured) error {
		node := crd.Policy.Rules.Edges().Node(o.GetNamespace(), o.Object)
		all.Set(node)
		var remarks []check.Finding
		if r.count(row, crd, o) {
			remarks = append(checkStored(crd, mutator.Reader, o), census.check(o)...)
			if node.Needs != nil || node.Follows != nil {
				dependants = append(dependants, node)
			}
		}
		// The retrofit reaches every namespace.
		remarks = append(remarks, crd.Excuse(o.GetNamespace(), o.GetName(), checkRetrofit(mutator, o.Object)...)...)
		r.report(row, ofKind.Of(o), r.due(row, mutator.Reader, o, remarks)...)
		return nil
	})
	if err != nil {
		r.unreadable(ctx, row, crd, err)
		return
	}
	r.checkLinks(row, ofKind, crd, &all, dependants)
}

// enrolmentOf has no policy for a CRD that is not enrolled.
func enrolmentOf(crd config.Resource, excludedNamespaces []string) (e policies.Enrolment) {
	e = policies.EnrolmentOf(crd, excludedNamespaces)
	if slices.ContainsFunc(crd.Schemas, func(v summary.Version) bool { return v.Served && retrofit.Mutates(v) }) {
		e.Modes[retrofit.Name] = check.Warn
	}
	if !crd.IsEnrolled() {
		e.Policy = ""
	}
	return e
}

// due leaves out the waits that are no problem yet.
func (r *run) due(row *Row, reader health.Reader, o *unstructured.Unstructured, remarks []check.Finding) []check.Finding {
	var due []check.Finding
	withoutGeneration := false
	for _, remark := range remarks {
		if remark.Pending == "" {
			due = append(due, remark)
			continue
		}
		if kind.Suspension(reader, o) != "" || kind.HasNoController(reader, o) {
			continue
		}
		age, hasGeneration := r.waiting.age(o, remark, r.Client.Now())
		if age >= r.Threshold {
			remark.Message += " (for at least " + duration.HumanDuration(age) + ")"
			due = append(due, remark)
		} else if !hasGeneration {
			withoutGeneration = true
		}
	}
	if withoutGeneration {
		row.WithoutGeneration++
	}
	return due
}

func (r *run) checkLinks(row *Row, about finding.Subject, crd config.Resource, all *graph.Graph, dependants []graph.Node) {
	report := func(key types.NamespacedName, findings []check.Finding) {
		about.Namespace, about.Name = key.Namespace, key.Name
		r.report(row, about, findings...)
	}
	for _, node := range dependants {
		var missing []graph.Key
		for _, key := range slices.Concat(node.Needs, node.Follows) {
			_, exists := all.Lockstep(key)
			if !exists && (r.Namespace == "" || key.Namespace == r.Namespace) {
				missing = append(missing, key)
			}
		}
		report(node.Key, checks.MissingDependencies(crd, node.Key, missing))
	}
	for _, cycle := range all.Cycles() {
		if r.selected(cycle[0].Namespace) {
			report(cycle[0], checks.Cycle(crd, cycle))
		}
	}
}
