package status

import (
	"slices"
	"unicode/utf8"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/glob"
	"github.com/statute-dev/statute/internal/text"
)

// maxPhase bounds what a search of the phase costs the API server.
const maxPhase = 1024

// phaseWords are globs in lower case.
type phaseWords struct{ include, exclude glob.List }

// usualPhases are the general dialect's words for failure and for work. A test keeps the two equal.
var usualPhases = []phaseWords{
	{
		include: glob.New("*fail*", "*error*", "*degraded*", "invalid*", "*unhealthy*", "*exceeded", "rejected", "denied", "aborted", "*backoff",
			"*crash*", "*time*out", "broken", "red"),
		exclude: glob.New("*fail*over*", "no*error*"),
	},
	{
		include: glob.New("*ing", "*pending*", "*progress*", "wait*", "creating*", "updating*", "upgrading*", "scaling*", "provisioning*", "installing*",
			"rolling*", "fail*over*", "*not*ready", "unready", "unavailable", "unknown", "new", "init", "queued", "requested", "submitted"),
		exclude: glob.New("*running", "serving", "listening", "watching", "monitoring", "streaming", "replicating", "passing", "existing", "*warning"),
	},
}

// isUnfinishedPhase is true for an empty phase too, which a typed controller writes before its first step.
func (v Vocabulary) isUnfinishedPhase(value any) bool {
	phase, isText := value.(string)
	if !isText || utf8.RuneCountInString(phase) > maxPhase {
		return false
	}
	phase = text.LowerASCII(phase)
	isListed := func(listed string) bool { return text.LowerASCII(listed) == phase }
	isUsual := func(words phaseWords) bool { return words.include.Match(phase) && !words.exclude.Match(phase) }
	return phase == "" || slices.ContainsFunc(v.Phases, isListed) || v.UsualPhases && slices.ContainsFunc(usualPhases, isUsual)
}

func phaseFacts() cel.Facts {
	var usual []cel.Expr
	for _, words := range usualPhases {
		usual = append(usual, cel.F("phase.matches(%s) && !phase.matches(%s)", cel.Quote(words.include.Regexp()), cel.Quote(words.exclude.Regexp())))
	}
	return cel.Facts(cel.F(`
option unsettledPhases, takesUsualPhases
hasUnfinishedPhase = ['phase', 'state'].exists(key, key in status && type(status[key]) == string && size(status[key]) <= %d
    && [status[key].lowerAscii()].exists(phase, isUnfinishedPhase(phase)))
isUnfinishedPhase(phase) = phase == '' || phase in unsettledPhases || takesUsualPhases && (%s)
`, maxPhase, cel.Or(usual...)))
}
