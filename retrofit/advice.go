package retrofit

import (
	"slices"

	"k8s.io/utils/ptr"

	"github.com/statute-dev/statute/internal/summary"
)

// Outlook says what the retrofit can do for one version of a CRD.
type Outlook int

// The outlooks.
const (
	// Trusted and NeedsNoStatus leave nothing to do.
	Trusted Outlook = iota
	NeedsNoStatus
	// Kept means that something else rewrites or compares the CRD.
	Kept
	// HoldsFinished means that the retrofit keeps Helm waiting for a finished object, and WouldHold that it would.
	HoldsFinished
	WouldHold
	// These say how much of the gap it would close.
	GainsNothing
	GainsSome
	GainsAll
)

// Recommendation is the advice on one version of a CRD.
type Recommendation struct {
	Outlook Outlook
	// Unedited is the trust in the author's schema, Now that in the stored one, and Then that after the retrofit.
	Unedited, Now, Then Trust
	// SeesFailure is nil if nothing tells whether kstatus does.
	SeesFailure *bool
	// IsEnough is true if the retrofit, without assuming a generation, would let every reader trust the CRD.
	IsEnough bool
	// Run is true if `statute retrofit` is worth running, with these flags.
	Run, Translate, Assume bool
	// RisksTranslation is true if translation would help, but is not known to be safe.
	RisksTranslation          bool
	NeedsServer, NeedsDialect bool
}

// NeedsChange is false if no reader is known to be misled.
func (r Recommendation) NeedsChange() bool { return r.Outlook != Trusted && r.Outlook != NeedsNoStatus }

// assessment is the evidence about one version.
type assessment struct {
	Setup
	version        summary.Version
	usage          Usage
	reportsByReady *bool
}

// Recommend decides in three steps:
//  1. How far can readers trust the version as it is stored?
//  2. If they can, or the kind needs no status, nothing is to be done.
//  3. Otherwise it weighs what the retrofit would gain against what it would keep waiting.
func (s Setup) Recommend(version string, usage Usage) Recommendation {
	a := assessment{s, s.Version(version), usage, s.ReportsByReady(version, usage)}
	atWork := a.version.Retrofit.Added
	r := Recommendation{Unedited: a.trustWith(summary.Additions{}), SeesFailure: a.reportsByReady, NeedsServer: a.needsServer(atWork)}
	if usage.holdsFinished {
		atWork = summary.Additions{}
	}
	r.Now = a.trustWith(atWork)

	reader := s.Health(version)
	isReadable := reader.Short(usage.Seen).Unknown == "" && usage.Seen.Unclear == 0
	if atWork.Translate && !r.Now.MissesFailure {
		r.SeesFailure = nil
		if isReadable {
			r.SeesFailure = new(true)
		}
	}

	switch {
	case reader.NeedsNoStatus():
		r.Outlook = NeedsNoStatus
	case r.Now.IsFull():
		r.NeedsDialect = r.SeesFailure == nil
	default:
		a.weigh(&r)
		r.NeedsDialect = !isReadable && (atWork.Translate || r.Run && r.Translate)
	}
	return r
}

func (a assessment) weigh(r *Recommendation) {
	wish := a.Wish()
	wish.Translate = wish.Translate || !ptr.Deref(a.reportsByReady, false) && a.SharesConditions(a.usage)
	added := a.planned(wish)
	r.Then = a.trustWith(added)
	r.IsEnough = r.Then.IsFull()
	r.Translate = r.Now.MissesFailure && added.Translate

	wish.Assume = true
	if assuming := a.planned(wish); a.trustWith(assuming).OnUpdate && !r.Then.OnUpdate && !a.usage.setsStatus {
		added, r.Then, r.Assume = assuming, a.trustWith(assuming), true
	}

	switch {
	case a.Keeper != "" && !a.IsRetrofitted():
		r.Outlook, r.IsEnough = Kept, false
		return
	case a.usage.holdsFinished:
		r.Outlook = HoldsFinished
	case r.Then == r.Now:
		r.Outlook = GainsNothing
	case a.usage.wouldHold(added):
		r.Outlook = WouldHold
	case r.IsEnough:
		r.Outlook = GainsAll
	default:
		r.Outlook = GainsSome
	}
	if r.Then != r.Now && (!a.usage.wouldHold(added) || added.Equal(a.version.Retrofit.Added)) {
		r.Run, r.NeedsServer = true, a.needsServer(added)
	}
	wish.Translate = true
	r.RisksTranslation = r.Then.MissesFailure && !a.SharesConditions(a.usage) && a.planned(wish).Translate
}

func (a assessment) planned(wish Wish) summary.Additions {
	at := slices.IndexFunc(a.Schemas, func(v summary.Version) bool { return v.Name == a.version.Name })
	return Plans(a.Schemas, wish)[at].Additions
}

func (a assessment) trustWith(added summary.Additions) Trust {
	if a.Converts && !a.version.Storage {
		// A typed conversion webhook drops the fields that it does not know.
		added = summary.Additions{}
	}
	t := TrustIn(a.version, added, a.usage)
	t.MissesFailure = !added.Translate && !ptr.Deref(a.reportsByReady, true)
	return t
}

// needsServer is false where the default is all that counts, since the controller's first write replaces that.
func (a assessment) needsServer(m summary.Additions) bool {
	return m.Any() && (m.Observed || m.Assume || a.usage.NeverSetsStatus() || !ptr.Deref(a.reportsByReady, false))
}
