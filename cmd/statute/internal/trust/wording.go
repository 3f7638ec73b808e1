package trust

import (
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// The values of Line.Cure.
const (
	remedyNone       = "none"
	remedyRetrofit   = "retrofit"
	remedyController = "controller"
)

// Line is the advice on one version of a CRD, as the command prints it.
type Line struct {
	Name            string `json:"name"`
	Version         string `json:"version"`
	KstatusOnCreate bool   `json:"kstatusOnCreate"`
	KstatusOnUpdate bool   `json:"kstatusOnUpdate"`
	KubectlWait     bool   `json:"kubectlWait"`
	// KstatusOnFailure is nil if nothing tells.
	KstatusOnFailure *bool  `json:"kstatusOnFailure"`
	Static           bool   `json:"static"`
	NeedsServer      bool   `json:"needsServer"`
	Remedy           string `json:"cure"`
	// Command is the best that Statute can do, or empty. It ends with the CRD's name.
	Command string `json:"command"`
	Message string `json:"message"`

	// Objects is how many stored ones were seen.
	Objects int `json:"-"`
}

// NeedsChange is true if some reader is misled.
func (l Line) NeedsChange() bool { return l.Remedy != remedyNone }

// NeedsRetrofit is true if the retrofit is all that it takes.
func (l Line) NeedsRetrofit() bool { return l.Remedy == remedyRetrofit }

func lineOf(setup retrofit.Setup, v summary.Version, usage retrofit.Usage) Line {
	r := setup.Recommend(v.Name, usage)
	l := Line{
		Name:             setup.Name(),
		Version:          v.Name,
		KstatusOnCreate:  r.Now.OnCreate,
		KstatusOnUpdate:  r.Now.OnUpdate,
		KubectlWait:      r.Now.KubectlWait,
		KstatusOnFailure: r.SeesFailure,
		Static:           r.Outlook == retrofit.NeedsNoStatus,
		NeedsServer:      r.NeedsServer,
		Remedy:           remedyNone,
		Objects:          usage.Objects,
	}
	sentences := outlook(r, setup.Keeper, usage)
	if r.NeedsChange() {
		l.Remedy, l.Command = remedyController, command(r, v, text.Shell(l.Name))
		sentences = slices.Insert(sentences, 0, "its author should "+strings.Join(authorsTasks(v, r.Unedited), ", and "))
	}
	if r.IsEnough {
		l.Remedy = remedyRetrofit
	}
	if r.RisksTranslation {
		sentences = append(sentences, retrofit.TranslateRisk)
	}
	if r.NeedsDialect {
		sentences = append(sentences, "write a dialect that says how it reports work and failure")
	}
	l.Message = strings.Join(sentences, "; ")
	return l
}

func command(r retrofit.Recommendation, v summary.Version, name string) string {
	switch {
	case !r.Run && v.Reports:
		return "statute readiness --flux " + name
	case !r.Run:
		return ""
	}
	flags := ""
	if r.Translate {
		flags += " --translate"
	}
	if r.Assume {
		flags += " --assume"
	}
	return "statute retrofit" + flags + " " + name
}

func outlook(r retrofit.Recommendation, keeper string, usage retrofit.Usage) []string {
	const others = "Flux, Argo CD and statute wait can do without it"
	switch r.Outlook {
	case retrofit.NeedsNoStatus:
		return []string{"it is healthy without a status, so there is nothing to wait for"}
	case retrofit.Kept:
		return []string{keeper + " keeps this CRD, which rules out the retrofit", others}
	case retrofit.HoldsFinished:
		return []string{"the retrofit is holding back a finished object, so ask statute doctor whether the server is at work"}
	case retrofit.WouldHold:
		return []string{"the retrofit would keep Helm waiting for an object that Helm passes today, which statute status shows", others}
	case retrofit.GainsNothing:
		return []string{"the retrofit gives nothing more"}
	case retrofit.GainsSome:
		return []string{"the retrofit still helps " + strings.Join(gains(r), ", ")}
	case retrofit.GainsAll:
		return withCaveat("the retrofit does that for them", usage)
	default:
	}
	if r.NeedsDialect {
		return []string{"Helm waits for its status, but nothing shows that Helm would see a failure"}
	}
	return withCaveat("every reader can trust it", usage)
}

func withCaveat(promise string, usage retrofit.Usage) []string {
	switch {
	case usage.Finished > 0:
		return []string{promise}
	case usage.Objects > 0:
		return []string{promise, "this needs a controller that reports, and none of its objects is ready"}
	}
	return []string{promise, "this needs a controller that reports, which no schema shows"}
}

func authorsTasks(v summary.Version, unedited retrofit.Trust) (tasks []string) {
	switch {
	case !v.StatusSubresource:
		tasks = append(tasks, "add the status subresource, and report the generation through it")
	case v.Observed.TakesString:
		tasks = append(tasks, "make status.observedGeneration an integer")
	case v.DeclaresObserved() && v.Observed.DeclaredInteger && !unedited.OnUpdate:
		tasks = append(tasks, "set status.observedGeneration, which no ready object has")
	case !unedited.OnUpdate:
		tasks = append(tasks, "declare and set an integer status.observedGeneration")
	}
	if !unedited.OnCreate {
		tasks = append(tasks, retrofit.DefaultAdvice(v))
	}
	if unedited.MissesFailure {
		tasks = append(tasks, "report work and failure in a Ready condition")
	}
	return tasks
}

func gains(r retrofit.Recommendation) (all []string) {
	if r.Then.OnCreate && !r.Now.OnCreate {
		all = append(all, "on create")
	}
	if r.Now.MissesFailure && !r.Then.MissesFailure {
		all = append(all, "on failure")
	}
	switch {
	case r.Then.OnUpdate == r.Now.OnUpdate:
	case r.Assume:
		all = append(all, "on update by assuming a generation")
	default:
		all = append(all, "on update")
	}
	return all
}
