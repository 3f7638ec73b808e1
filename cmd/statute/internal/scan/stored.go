package scan

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/statute-dev/statute/cmd/statute/internal/checks"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/policies/reconcilerequest"
)

// checkStored evaluates what creating an object again would meet, the write that gave it its status, and what it waits for.
func checkStored(crd config.Resource, reader health.Reader, o *unstructured.Unstructured) []check.Finding {
	version := o.GroupVersionKind().Version
	findings := checks.Object(crd, checks.Creation(crd, version, o.GetNamespace(), o.Object))
	// A companion stays behind after each plain request.
	findings = slices.DeleteFunc(findings, func(f check.Finding) bool { return f.Check == "reconcile-request/companion" })

	written := checks.StatusWrite(crd, version, map[string]any{"metadata": o.Object["metadata"]}, o.Object)
	written.AtRest = true
	for _, f := range checks.Admission(crd, written) {
		if f.Check == "conditions/duplicate" && crd.Policy.Rules.Conditions == nil {
			f = f.AsHint()
		}
		findings = append(findings, f)
	}
	waits := append(unhandledRequest(crd, o), laggingGeneration(crd, reader, o)...)
	return append(findings, crd.Excuse(o.GetNamespace(), o.GetName(), waits...)...)
}

// unhandledRequest finds one that status has not acknowledged. That a field has changed since a request cannot be seen afterwards.
func unhandledRequest(crd config.Resource, o *unstructured.Unstructured) []check.Finding {
	options := crd.Policy.Rules.ReconcileRequest
	token, handled := jsonmap.Text(o.Object, "metadata", "annotations", options.ActiveKey()), options.HandledPath().Get(o.Object)
	echoes := options.Acknowledgement == reconcilerequest.Echo && crd.Version(o.GroupVersionKind().Version).Fields[string(options.HandledField)].Declared
	pending := func(missing, progress string) []check.Finding {
		f := check.New("reconcile-request/unhandled", fieldpath.At("metadata", "annotations", options.ActiveKey()).String(),
			"the request %s has not %s; check that the controller is running", text.Show(token), missing)
		f.Pending = progress
		return []check.Finding{f}
	}
	switch {
	case token == "":
	case options.Acknowledgement == reconcilerequest.Removal:
		return pending("been removed", "requested "+text.Show(token))
	case echoes && handled != token:
		return pending("reached "+string(options.HandledField), "handled "+text.Show(handled))
	}
	return nil
}

// laggingGeneration finds an object that is stale, or has only a default of -1. It names
// status.observedGeneration, or else the lowest of those in its conditions.
func laggingGeneration(crd config.Resource, reader health.Reader, o *unstructured.Unstructured) []check.Finding {
	v, options := crd.Version(o.GroupVersionKind().Version), crd.Policy.Rules.ObservedGeneration
	if !options.IsEnabled() || !v.StatusSubresource || !options.CanFill(v) {
		return nil
	}
	w := crd.Status(v.Name).ReadStored(o.Object)
	path, seen := status.ObservedPath, w.Observed
	if lowest, found := w.Lowest(func(c status.Condition) bool { return c.List.Primary && c.Value >= 1 }); found && (w.Observed < 1 || v.Retrofit.Added.Observed) {
		path, seen = lowest.Path(), lowest.Value
	}
	isBehind := (seen >= 1 || seen == -1) && seen < w.Generation && w.Generation >= 1
	if !isBehind || !slices.Contains([]health.State{health.Stale, health.Silent}, reader.Read(o.Object).State) {
		return nil
	}

	name, opening := "observed-generation/lagging", ""
	reader.SkipsGenerations = true
	if reader.Read(o.Object).State == health.Ready {
		name, opening = "observed-generation/stale-ready", "the object reports ready while "
	}
	f := check.New(name, path, "%s%s is %s but metadata.generation is %s; check that the controller is running",
		opening, path, status.Show(seen), status.Show(w.Generation))
	f.Pending = "observed " + status.Show(seen)
	return []check.Finding{f}
}
