package policies

import (
	"strings"

	"k8s.io/utils/ptr"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/summary"
	"github.com/statute-dev/statute/internal/text"
	"github.com/statute-dev/statute/retrofit"
)

// Cure is what would let every reader trust a CRD.
type Cure string

// The cures.
const (
	CureNone       Cure = "none"
	CureRetrofit   Cure = "retrofit"
	CureController Cure = "controller"
)

// Trust says which readers one version of a CRD cannot mislead.
type Trust struct {
	Name            string `json:"name"`
	Version         string `json:"version"`
	KstatusOnCreate bool   `json:"kstatusOnCreate"`
	KstatusOnUpdate bool   `json:"kstatusOnUpdate"`
	KubectlWait     bool   `json:"kubectlWait"`
	// KstatusOnFailure is nil if nothing tells.
	KstatusOnFailure *bool `json:"kstatusOnFailure"`
	Static           bool  `json:"static"`
	NeedsServer      bool  `json:"needsServer"`
	Cure             Cure  `json:"cure"`
	// Command is the best that Statute can do, or empty. It ends with the CRD's name.
	Command string `json:"command"`
	Message string `json:"message"`
	// Objects is how many stored ones were seen.
	Objects int `json:"-"`
}

// Trust judges each served version that declares a status. usage returns what a version's objects show.
func (i Inspector) Trust(usage func(version string) Usage) []Trust {
	var all []Trust
	for n, v := range i.crd.versions {
		if v.Served && v.StatusDeclared {
			u := usage(v.Name)
			all = append(all, judgement{i.crd, n, v, u, i.ReportsByReady(v.Name, u), i.SharesConditions(u), i.Reader(v.Name).Short(u.Seen)}.trust())
		}
	}
	return all
}

// judgement is about the version at an index.
type judgement struct {
	crd              governed
	index            int
	version          summary.Version
	usage            Usage
	reportsByReady   *bool
	sharesConditions bool
	short            health.Short
}

// verdict is the trust in a version that has some parts of the retrofit.
type verdict struct {
	summary.Trust
	missesFailure bool
}

func (v verdict) full() bool { return v.Full() && !v.missesFailure }

func (j judgement) with(m summary.Mark) verdict {
	// A typed conversion webhook drops the fields that it does not know.
	if j.crd.converts && !j.version.Storage {
		m = summary.Mark{}
	}
	return verdict{j.version.Trust(m, j.usage.unfilled()), !m.Translate && !ptr.Deref(j.reportsByReady, true)}
}

// planned is what `statute retrofit` would add.
func (j judgement) planned(assume bool) summary.Mark {
	wish := j.crd.wish()
	wish.Translate = wish.Translate || !ptr.Deref(j.reportsByReady, false) && j.sharesConditions
	wish.Assume = wish.Assume || assume
	return retrofit.Plans(j.crd.versions, wish)[j.index].Mark
}

func (j judgement) trust() Trust {
	added := j.version.Retrofit.Added
	working := added
	if j.usage.heldBack {
		working = summary.Mark{}
	}
	now := j.with(working)
	t := Trust{
		Name:             j.crd.GroupResource().String(),
		Version:          j.version.Name,
		KstatusOnCreate:  now.OnCreate,
		KstatusOnUpdate:  now.OnUpdate,
		KubectlWait:      now.KubectlWait,
		KstatusOnFailure: j.reportsByReady,
		Static:           j.crd.kindReader().NeedsNoStatus(),
		NeedsServer:      j.needsServer(added),
		Cure:             CureNone,
		Objects:          j.usage.objects,
	}
	isReadable := j.short.Unknown == "" && j.usage.Seen.Unclear == 0
	if working.Translate && !now.missesFailure {
		t.KstatusOnFailure = new(true)
		if !isReadable {
			t.KstatusOnFailure = nil
		}
	}
	switch {
	case t.Static:
		t.Message = "it is healthy without a status, so there is nothing to wait for"
	case now.full() && t.KstatusOnFailure == nil:
		t.Message = "Helm waits for its status, but nothing shows that Helm would see a failure; " + askForDialect
	case now.full():
		t.Message = sentences("every reader can trust it", j.usage.caveat())
	default:
		j.cure(&t, now)
		if !isReadable && (working.Translate || strings.Contains(t.Command, "--translate")) {
			t.Message = sentences(t.Message, askForDialect)
		}
	}
	return t
}

const askForDialect = "write a dialect that says how it reports work and failure"

// cure fills in what is to be done about a version that misleads.
func (j judgement) cure(t *Trust, now verdict) {
	mark, flags := j.planned(false), ""
	then := j.with(mark)
	kept := j.crd.Keeper != "" && !j.crd.Marked()
	t.Cure = CureController
	if then.full() && !kept {
		t.Cure = CureRetrofit
	}
	if now.missesFailure && mark.Translate {
		flags += " --translate"
	}
	if assuming := j.planned(true); j.with(assuming).OnUpdate && !then.OnUpdate && !j.usage.fillsTop {
		mark, then, flags = assuming, j.with(assuming), flags+" --assume"
	}

	const others = "Flux, Argo CD and statute wait can do without it"
	var outlook string
	switch {
	case kept:
		outlook = j.crd.Keeper + " keeps this CRD, which rules out the retrofit; " + others
	case j.usage.heldBack:
		outlook = "the retrofit is holding back a finished object, so ask statute doctor whether the server is at work"
	case then == now:
		outlook = "the retrofit gives nothing more"
	case j.usage.wouldHold(mark):
		outlook = "the retrofit would hold back an object that Helm passes today, which statute status shows; " + others
	case t.Cure == CureRetrofit:
		outlook = sentences("the retrofit does that for them", j.usage.caveat())
	default:
		outlook = "the retrofit still helps " + gains(now, then, mark)
	}
	if then.missesFailure && !kept && !j.sharesConditions && j.canTranslate() {
		outlook = sentences(outlook, TranslateRisk)
	}
	t.Message = sentences("its author should "+j.authorsTasks(), outlook)

	name := text.Shell(t.Name)
	if !kept && then != now && (!j.usage.wouldHold(mark) || mark.Equal(j.version.Retrofit.Added)) {
		t.Command, t.NeedsServer = "statute retrofit"+flags+" "+name, j.needsServer(mark)
	} else if j.version.Reports {
		t.Command = "statute readiness --flux " + name
	}
}

func (j judgement) canTranslate() bool {
	wish := j.crd.wish()
	wish.Translate = true
	return retrofit.Plans(j.crd.versions, wish)[j.index].Mark.Translate
}

// needsServer is false where the default is all that counts, since the controller's first write replaces that.
func (j judgement) needsServer(m summary.Mark) bool {
	return m.Any() && (m.Slot || m.Assume || j.usage.unfilled().Top || !ptr.Deref(j.reportsByReady, false))
}

func (j judgement) authorsTasks() string {
	v, own := j.version, j.with(summary.Mark{})
	var tasks []string
	switch {
	case !v.StatusSubresource:
		tasks = append(tasks, "add the status subresource, and report the generation through it")
	case v.Top.TakesString:
		tasks = append(tasks, "make status.observedGeneration an integer")
	case v.OwnsTop() && v.Top.DeclaredInteger && !own.OnUpdate:
		tasks = append(tasks, "set status.observedGeneration, which no ready object has")
	case !own.OnUpdate:
		tasks = append(tasks, "declare and set an integer status.observedGeneration")
	}
	if !own.OnCreate {
		tasks = append(tasks, v.DefaultAdvice())
	}
	if own.missesFailure {
		tasks = append(tasks, "report work and failure in a Ready condition")
	}
	return strings.Join(tasks, ", and ")
}

func gains(now, then verdict, m summary.Mark) string {
	var all []string
	if then.OnCreate && !now.OnCreate {
		all = append(all, "on create")
	}
	if now.missesFailure && !then.missesFailure {
		all = append(all, "on failure")
	}
	switch {
	case then.OnUpdate == now.OnUpdate:
	case m.Assume:
		all = append(all, "on update by assuming a generation")
	default:
		all = append(all, "on update")
	}
	return strings.Join(all, ", ")
}

func sentences(first, second string) string { return strings.TrimSuffix(first+"; "+second, "; ") }
