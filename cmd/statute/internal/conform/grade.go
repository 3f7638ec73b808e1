package conform

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/statute-dev/statute/cmd/statute/internal/checks"
	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/status"
	"github.com/statute-dev/statute/internal/text"
)

// grade evaluates each status write, once for each check and path, and then the whole. unhandled says how a request was left, if it was.
func grade(crd config.Resource, h history, unhandled string) (findings []check.Finding) {
	for n := 1; n < len(h); n++ {
		for _, f := range checks.Admission(crd, checks.StatusWrite(crd, h[n].GroupVersionKind().Version, h[n-1].Object, h[n].Object)) {
			if !slices.ContainsFunc(findings, func(known check.Finding) bool { return known.Check == f.Check && known.Path == f.Path }) {
				findings = append(findings, f)
			}
		}
	}
	whole := slices.Concat(falseReady(h), earlyClaim(h), neverReady(h))
	if unhandled != "" {
		whole = append(whole, check.New("conform/unhandled", "metadata.annotations",
			"%s; reconcile when the annotation changes, and acknowledge it when that pass ends", unhandled))
	}
	return append(findings, crd.Excuse(h.last().GetNamespace(), h.last().GetName(), append(whole, churn(h)...)...)...)
}

// falseReady finds, in each generation, a moment at which helm --wait would have returned too early.
func falseReady(h history) (findings []check.Finding) {
	isTooEarly := func(s step) bool {
		return health.PassesKstatus(s.Object) && (!s.isReported() || !s.Lenient().State.Passes())
	}
	for steps := range h.generations() {
		at := slices.IndexFunc(steps, isTooEarly)
		if at < 0 {
			continue
		}
		s := steps[at]
		cause := "before the controller had reported on it, from the stale Ready of the generation before"
		remedy := "set " + status.ObservedPath + " in each status write"
		switch {
		case s.isReported():
			cause = "while its status was " + string(s.State) + ": " + text.Show(s.Message)
			remedy = "report work and failure by a Ready condition that is not True"
		case s.GetGeneration() == h[0].GetGeneration():
			cause = "before the controller had reported on it, since nothing in its status said otherwise"
			remedy = "default status to {observedGeneration: 0}, and set that field in each status write"
		}
		findings = append(findings, check.New("conform/false-ready", status.ObservedPath,
			"kstatus read generation %d as ready %s; %s, or see `statute readiness`", s.GetGeneration(), cause, remedy))
	}
	return findings
}

// earlyClaim finds a controller that takes back Ready for one generation. After a request, it may rightly report work again.
func earlyClaim(h history) (findings []check.Finding) {
	for steps := range h.generations() {
		claim := slices.IndexFunc(steps, step.isReady)
		if claim < 0 {
			continue
		}
		later := steps[claim:]
		if at := slices.IndexFunc(later, func(s step) bool { return !s.isReady() && s.stage == converging }); at >= 0 {
			findings = append(findings, check.New("conform/early-claim", "status.conditions",
				"generation %d was reported as ready, and then as %s; "+
					"report a new generation together with a Ready that is not True, and set it True once the work is done",
				later[at].GetGeneration(), text.Show(later[at].Message)))
		}
	}
	return findings
}

// neverReady looks at the last generation, since a run ends with the first that is not ready in time.
func neverReady(h history) []check.Finding {
	last := h.last()
	if len(h) == 0 || last.isReady() {
		return nil
	}
	word := text.Show(last.Message)
	if last.State == health.Ready {
		word = "the status of the generation before"
	}
	return []check.Finding{check.New("conform/never-ready", "status.conditions",
		"generation %d was not reported as ready in time; the last word was %s; "+
			"check that the controller runs and that a dialect reads its status, or raise --timeout", last.GetGeneration(), word)}
}

// churn finds a controller that keeps writing to an idle object. One late write is no loop.
func churn(h history) []check.Finding {
	const maxNamed = 5
	count, changed := 0, sets.New[string]()
	for n := 1; n < len(h); n++ {
		if h[n].stage == idling {
			count++
			changed.Insert(jsonmap.Differences(h[n-1].Object, h[n].Object, nil)...)
		}
	}
	if count < 2 {
		return nil
	}
	paths := sets.List(changed.Delete("metadata.resourceVersion"))
	if len(paths) == 0 {
		// The recording leaves those out.
		paths = []string{"metadata.managedFields"}
	}
	return []check.Finding{check.New("conform/churn", paths[0],
		"the object was written %d times while idle, changing %s; write status only when it differs, and keep times and counters out of it",
		count, strings.Join(paths[:min(len(paths), maxNamed)], ", "))}
}
