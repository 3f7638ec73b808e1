package health

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/jsonmap"
	"github.com/statute-dev/statute/internal/text"
)

// State is what a careful reader concludes from an object.
type State string

// The states.
const (
	// Silent means that status is absent, or holds only its default.
	Silent State = "silent"
	// Stale means that it describes another generation.
	Stale   State = "stale"
	Working State = "working"
	// Unclear means that it says nothing that a dialect reads.
	Unclear State = "unclear"
	// Failing may be retried, and Stalled may not.
	Failing State = "failing"
	Stalled State = "stalled"
	Paused  State = "paused"
	Ready   State = "ready"
)

// Passes reports whether Helm and Flux should go on.
func (s State) Passes() bool { return s == Ready || s == Paused }

// Fails reports whether the controller has named a failure.
func (s State) Fails() bool { return s == Failing || s == Stalled }

// IsUnfinished reports whether the controller has spoken of this generation, and has not finished with it.
func (s State) IsUnfinished() bool { return s == Working || s == Unclear || s.Fails() }

// Result is the answer for one object.
type Result struct {
	State State
	// HasGeneration is false if status gives no generation, and so may be left from an earlier one.
	HasGeneration bool
	// Message is in the controller's words, where it has any.
	Message string
	// Dialect names the one that decided, or else the last that was tried.
	Dialect string
	// Regardless is true if status had no say, as for a kind without a controller.
	Regardless bool
	// Assumed is true if the only generation in status is one that Statute has assumed.
	Assumed bool

	// hasUnreadConditions is true for an unclear status that has conditions, and no current status.observedGeneration.
	hasUnreadConditions bool
}

// Lenient takes an unclear status for ready, unless its conditions may be reporting work. The
// retrofit goes by it, so that Helm is left as it was where Statute cannot tell.
func (r Result) Lenient() Result {
	if r.State == Unclear && !r.hasUnreadConditions {
		r.State = Ready
	}
	return r
}

// NoStatus is the message of a silent object.
const NoStatus = "it has no status yet"

// Read decides in three steps:
//  1. A rule that reads nothing of status, such as one on an annotation, goes first.
//  2. A status that is empty, or about another generation, says nothing yet.
//  3. Otherwise the first rule that applies decides.
func (r Reader) Read(object map[string]any) Result {
	s := r.statusOf(object)
	result := r.read(s)
	if setting := Suspension(object); setting != "" && (result.State == Silent || result.State == Stale) {
		result.State, result.Message = Paused, setting+" is true"
	}
	result.Assumed = s.assumed >= old && s.newest() < old
	result.HasGeneration = s.newest() >= old || result.Assumed || r.testsGeneration(object)
	return result
}

func (r Reader) read(s *status) Result {
	if r.static {
		return Result{State: Ready, Message: "no controller reports on this kind", Dialect: r.last().Name, Regardless: true}
	}
	if result, applies := firstRule(r.early, s); applies {
		result.Regardless = true
		if result.State == Ready {
			result.Message += ", so there is nothing to wait for"
		}
		return result
	}

	switch isSilent := r.isSilent(s); {
	case isSilent && r.readyWhenEmpty != "":
		return Result{State: Ready, Message: "this kind needs no status", Dialect: r.readyWhenEmpty}
	case isSilent:
		return r.conclude(Silent, NoStatus)
	case s.isStale():
		return r.stale(s)
	}

	result := r.byRules(s)
	if r.isBehind(s, result.State) {
		return r.stale(s)
	}
	return result
}

func (r Reader) byRules(s *status) Result {
	result, applies := firstRule(r.late, s)
	if applies && result.State != Unclear {
		return result
	}
	if last := r.last(); last.Otherwise != "" {
		return r.conclude(last.Otherwise.State(), cmp.Or(textOf(usualMessage().Get(s.object)), r.describe(s)))
	}
	if message, applies := r.addedReady.read(s); applies {
		return Result{State: Ready, Message: message, Dialect: addedName}
	}
	if !applies && s.observed == current && len(s.conditions) == 0 {
		// That is kstatus's own convention.
		return r.conclude(Ready, "")
	}
	result = r.conclude(Unclear, "no dialect knows the meaning of: "+s.summary())
	result.hasUnreadConditions = len(s.conditions) > 0 && s.observed != current
	return result
}

// isBehind reports whether a status that looks finished may be so for another generation.
func (r Reader) isBehind(s *status, state State) bool {
	if state != Ready && state != Unclear {
		return false
	}
	isReadyType := func(c condition) bool { return slices.Contains(r.readyTypes, c.typeName()) }
	if slices.ContainsFunc(s.leftOver, isReadyType) {
		return true
	}
	isCurrentReadyType := func(c condition) bool { return c.age == current && isReadyType(c) }
	return state == Ready && (s.observed == unset || s.observed == old) && !slices.ContainsFunc(s.conditions, isCurrentReadyType)
}

// stale also gives any failure, since some controllers raise the generation only on success.
func (r Reader) stale(s *status) Result {
	message := "status does not describe generation " + textOf(s.generation) + " yet"
	whole := *s
	whole.conditions = slices.Concat(s.conditions, s.leftOver)
	if last, _ := firstRule(r.late, &whole); last.State.Fails() {
		message += "; it last reported: " + last.Message
	}
	return r.conclude(Stale, message)
}

func (r Reader) conclude(state State, message string) Result {
	return Result{State: state, Message: message, Dialect: r.last().Name}
}

func firstRule(rows []namedRule, s *status) (Result, bool) {
	for _, rule := range rows {
		if message, applies := rule.read(s); applies {
			return Result{State: rule.Means.State(), Message: message, Dialect: rule.dialect}, true
		}
	}
	return Result{}, false
}

// describe finds words for a status to which none of the last dialect's rules applies.
func (r Reader) describe(s *status) string {
	for _, rule := range r.last().Rules {
		anyValue := Rule{Fields: rule.Fields}
		if message, has := anyValue.read(s); has && !rule.IsEarly() && rule.Below.IsZero() {
			return message
		}
	}
	if at := slices.IndexFunc(s.conditions, func(c condition) bool { return c.status != "true" }); at >= 0 {
		return s.conditions[at].message()
	}
	return s.summary()
}

// summary names a few state fields and conditions, or else what the status has in their place.
func (s *status) summary() string {
	const most = 5
	var parts []string
	for _, f := range s.wordFields() {
		parts = append(parts, text.Plain(f.path)+" is "+text.Plain(f.shown))
	}
	for _, c := range s.conditions[:min(len(s.conditions), most)] {
		parts = append(parts, c.String())
	}
	if parts == nil {
		for _, key := range slices.Sorted(maps.Keys(jsonmap.Map(s.object, "status"))) {
			parts = append(parts, text.Plain("status."+key))
		}
	}
	return strings.Join(parts[:min(len(parts), most)], ", ")
}

var capitalisedWord = regexp.MustCompile(`^[A-Z][A-Za-z]{1,39}$`)

// wordFields are the state fields. In a status without those or conditions, they are the fields that hold one word.
func (s *status) wordFields() []field {
	fields := slices.Concat(s.headlines, s.states)
	if fields != nil || s.conditions != nil {
		return fields
	}
	status := jsonmap.Map(s.object, "status")
	for _, key := range slices.Sorted(maps.Keys(status)) {
		if word := textOf(status[key]); capitalisedWord.MatchString(word) && identifier.MatchString(key) {
			fields = append(fields, field{"status." + key, word, word})
		}
	}
	return fields
}

// Suspension returns spec.suspend or spec.paused, if one of them is true.
func Suspension(object map[string]any) string {
	for _, p := range Suspensions() {
		if p.steps.Get(object) == true {
			return p.source
		}
	}
	return ""
}

// Refusal returns the message of a current Ready or Synced that is False, unless its reason or Reconciling reports
// work. While a controller is at work that may mean anything, but at the end of a pass it is the outcome.
func (r Reader) Refusal(object map[string]any) (message string, refused bool) {
	conditions := r.statusOf(object).conditions
	reportsWork := func(c condition) bool {
		for _, rule := range r.late {
			if len(rule.Reasons) > 0 && rule.matches(&c) {
				return rule.Means.State() == Working
			}
		}
		return false
	}
	isRefusal := func(c condition) bool {
		return (c.kind == "ready" || c.kind == "synced") && c.status == "false" && !reportsWork(c)
	}
	isAtWork := func(c condition) bool {
		return c.kind == "reconciling" && c.status == "true" && !strings.Contains(c.reason, "retry")
	}
	at := slices.IndexFunc(conditions, isRefusal)
	if at < 0 || slices.ContainsFunc(conditions, isAtWork) {
		return "", false
	}
	return conditions[at].message(), true
}

// Sign stays the same while an object's generation, its reading and the words of its conditions do. A heartbeat does not change it.
func (r Reader) Sign(object map[string]any) [sha256.Size]byte {
	s := r.statusOf(object)
	said := fmt.Appendln(nil, s.generation, r.Read(object))
	for _, c := range s.conditions {
		said = fmt.Appendln(said, c.kind, c.status, c.reason)
	}
	return sha256.Sum256(said)
}
