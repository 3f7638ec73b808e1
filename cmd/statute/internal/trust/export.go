package trust

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/cluster"
	"github.com/statute-dev/statute/cmd/statute/internal/finding"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/health/export"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/listing"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// Exporter prints health checks for Flux or Argo CD.
type Exporter struct {
	// Client is nil unless the CRDs are a cluster's.
	Client *cluster.Client
	// Version is Statute's.
	Version string
	// Notice gets each line for standard error.
	Notice func(format string, args ...any)

	// leftOut has the CRDs that got no check, by reason.
	leftOut map[string][]string
}

// candidate is a kind that may get a check.
type candidate struct {
	config.Resource
	version string
	usage   retrofit.Usage
	check   export.Check
	short   health.Short
}

// candidates has one for each kind that reports, in order. Both tools take one check for all versions.
func (e *Exporter) candidates(ctx context.Context, crds []config.Resource) (all []candidate) {
	byKind := map[string]candidate{}
	for _, crd := range slices.Backward(crds) {
		versions := slices.DeleteFunc(crd.Versions(), func(name string) bool { return !crd.Version(name).Reports })
		if len(versions) > 0 {
			byKind[crd.Group+"/"+crd.Kind] = candidate{Resource: crd, version: versions[0]}
		}
	}
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		c := byKind[kind]
		if c.Health(c.version).IsStatic() {
			e.leaveOut(c, "no controller reports on them")
			continue
		}
		var err error
		if c.usage, err = Observe(ctx, e.Client, c.Retrofit(), c.version); err != nil {
			e.Notice("%s is evaluated by its schema alone: %v", c.Name(), err)
		}
		unset := export.Unset{InStatus: c.usage.NeverSetsStatus(), InConditions: c.usage.NeverSetsConditions()}
		c.short = c.Health(c.version).Short(c.usage.Seen)
		c.check = export.NewCheck(c.Version(c.version), c.Health(c.version), c.short, unset)
		all = append(all, c)
	}
	return all
}

// isKnown says why not, with the start of a dialect.
func (e *Exporter) isKnown(c candidate) bool {
	newObject := map[string]any{"status": c.check.Reader.Initial}
	unaware := c.check.Reader
	unaware.Initial = nil

	switch silent := c.usage.Seen.Silent; {
	case c.short.Unknown != "":
		e.Notice("%s is left out, since %s. To get a check, put a dialect like this into the config:", c.Name(), c.short.Unknown)
		for line := range strings.Lines(c.short.Config(c.Plural, c.check.Reader.Kind)) {
			e.Notice("  %s", strings.TrimSuffix(line, "\n"))
		}
	case c.short.IsInferred && silent > 0:
		e.Notice("%s is left out, since %d of its objects have no status, and a check might wait for them for ever.", c.Name(), silent)
	case c.short.WhenEmpty == "" && !c.check.InStatus && unaware.Read(newObject).State == health.Ready:
		e.leaveOut(c, "their default status says ready")
	default:
		return true
	}
	return false
}

func (e *Exporter) leaveOut(c candidate, reason string) {
	if e.leftOut == nil {
		e.leftOut = map[string][]string{}
	}
	e.leftOut[reason] = append(e.leftOut[reason], c.Name())
}

// nameHeld names each stored object that a tool passes today, and that the check would hold.
func (e *Exporter) nameHeld(ctx context.Context, c candidate, passesToday func(object map[string]any) bool) error {
	if c.usage.Objects == 0 {
		return nil
	}
	source := listing.Source{Resource: c.GroupResource().WithVersion(c.version)}
	return cluster.Each(ctx, e.Client, source, func(o *unstructured.Unstructured) error {
		if result := c.check.Reader.Read(o.Object); passesToday(o.Object) && !result.State.Passes() {
			e.Notice("%s %s passes today, and would not: %s", c.Name(), finding.Name(o.GetNamespace(), o.GetName()), text.Cut(result.Message))
		}
		return nil
	})
}

// maxApplied is the most that kubectl apply can keep in the annotations of one object.
const maxApplied = 256 << 10

// finish says what was left out, and puts a header before the document.
func (e *Exporter) finish(flag, use, document string) string {
	for _, reason := range slices.Sorted(maps.Keys(e.leftOut)) {
		e.Notice("Left out, since %s: %s", reason, strings.Join(e.leftOut[reason], ", "))
	}
	if len(document) > maxApplied {
		e.Notice("Warning: the output has %d KiB, and client-side apply takes %d KiB. Give the folder of your manifests, to get only their kinds.", len(document)>>10, maxApplied>>10)
	}
	return fmt.Sprintf("# From statute readiness %s, version %s.\n# %s\n%s", flag, e.Version, use, document)
}
