package health

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/internal/jsonmap"
)

// Seen is what the stored objects of a kind show. Its zero value stands for none.
type Seen struct {
	// Silent and Unclear count the objects that are.
	Silent, Unclear int

	readyObjects int
	// done counts the ready objects in which each condition type is True, or each state field has a word for done.
	done       map[string]int
	conditions []string
	fields     []stateField
}

// maxWords bounds what is kept of a kind whose field holds prose.
const maxWords = 20

// See adds a stored object.
func (r Reader) See(seen *Seen, object map[string]any) {
	result, s := r.Read(object), r.statusOf(object)
	switch {
	case result.State == Silent:
		seen.Silent++
	case result.State == Unclear:
		seen.Unclear++
	case result.State == Ready && !result.Regardless:
		seen.noteReady(s)
	}
	for _, c := range s.conditions {
		if c.status == "true" {
			seen.conditions = withWord(seen.conditions, c.typeName())
		}
	}
	for _, f := range s.wordFields() {
		at := slices.IndexFunc(seen.fields, func(known stateField) bool { return known.path == f.path })
		switch {
		case at >= 0:
			seen.fields[at].words = withWord(seen.fields[at].words, f.value)
		case len(seen.fields) < maxWords && fieldColumn.MatchString(f.path):
			seen.fields = append(seen.fields, stateField{f.path, withWord(nil, f.value)})
		}
	}
}

func (seen *Seen) noteReady(s *status) {
	if seen.done == nil {
		seen.done = map[string]int{}
	}
	seen.readyObjects++
	var names []string
	for _, c := range s.conditions {
		if c.status == "true" && isDoneCondition(c.typeName()) {
			names = withWord(names, c.typeName())
		}
	}
	for _, f := range s.wordFields() {
		if meaningOf(f.value) == Ready {
			names = withWord(names, f.path)
		}
	}
	for _, name := range names {
		seen.done[name]++
	}
}

func withWord(words []string, word string) []string {
	const longest = 100
	at, has := slices.BinarySearch(words, word)
	if has || word == "" || len(word) > longest || len(words) == maxWords {
		return words
	}
	return slices.Insert(words, at, word)
}

func isDoneCondition(conditionType string) bool {
	return generalResult(withCondition(conditionType, "True")).State == Ready
}

func meaningOf(word string) State { return generalResult(map[string]any{"phase": word}).State }

// Short is a dialect that is about one kind alone.
type Short struct {
	Dialect
	// Unknown says why the kind is not known, if it is not. The dialect is then only the start of one.
	Unknown string
	// IsInferred is true if no dialect says when the kind is ready, so that the CRD or the objects had to.
	IsInferred bool
}

// Short goes by the config and the catalogue. If they do not say when the kind is ready, it goes by the CRD, and then by the stored objects.
func (r Reader) Short(seen Seen) Short {
	short := Short{Dialect: Dialect{Otherwise: r.last().Otherwise, IgnoreObservedGeneration: r.SkipsGenerations}}
	for _, rule := range slices.Concat(r.early, r.late) {
		if rule.dialect != GeneralName && r.canApply(rule.Rule) {
			short.Rules = append(short.Rules, *rule.Rule)
		}
	}
	if r.readyWhenEmpty != "" {
		short.WhenEmpty = "Ready"
	}
	if short.Otherwise != "" || r.NeedsNoStatus() || slices.ContainsFunc(short.Rules, r.Schema.saysReady) {
		return short
	}

	inferred := r.Schema.rows()
	if inferred == nil {
		inferred = seen.rows(r.addedReady.Conditions)
	}
	switch {
	case inferred == nil:
		return Short{Dialect: Dialect{Rules: r.start(seen)}, Unknown: "nothing shows how it says that it is ready"}
	case seen.Unclear > 0:
		return Short{Dialect: Dialect{Rules: r.start(seen)}, Unknown: fmt.Sprintf("the status of %d of its objects is unclear", seen.Unclear)}
	}
	short.Rules, short.IsInferred = append(short.Rules, inferred...), true
	return short
}

// saysReady is false for the catalogue's rule for a whole group, if this kind's columns show other conditions for done.
func (s Schema) saysReady(rule Rule) bool {
	shown := filter(s.conditionColumns, isDoneCondition)
	fits := !rule.Exact || shown == nil || slices.ContainsFunc(shown, rule.Conditions.Match)
	return rule.Means.State() == Ready && !rule.IsEarly() && fits
}

// canApply is false for a rule on fields that the schema would prune.
func (r Reader) canApply(rule *Rule) bool {
	holds := func(p Path) bool { return r.CanHold == nil || p.steps[0] == "metadata" || r.CanHold(p.steps) }
	return len(rule.Fields) == 0 || slices.ContainsFunc(rule.Fields, holds) && (rule.Below.IsZero() || holds(rule.Below))
}

// rows goes by the printer columns for conditions, and then by the enum of a state field.
func (s Schema) rows() []Rule {
	if done := filter(s.conditionColumns, isDoneCondition); done != nil {
		return conditionRules(done)
	}
	for _, f := range s.states {
		if rows := f.rows(); rows != nil {
			return rows
		}
	}
	return nil
}

// rows goes by a condition or a state field that makes each ready object so.
func (seen Seen) rows(added Words) []Rule {
	isShared := func(name string) bool { return seen.readyObjects > 0 && seen.done[name] == seen.readyObjects }
	if done := filter(seen.conditions, isShared); done != nil {
		return conditionRules(done)
	}
	for _, f := range seen.fields {
		if isShared(f.path) {
			return f.rows()
		}
	}
	if done := filter(seen.conditions, func(name string) bool { return added != nil && added.match(strings.ToLower(name)) }); done != nil {
		return conditionRules(done[:1])
	}
	return nil
}

// conditionRules waits for Ready, or else for the first type, and for each other that would outweigh that one.
func conditionRules(done []string) (rows []Rule) {
	first := done[max(0, slices.Index(done, "Ready"))]
	outweighs := func(other string) bool {
		status := withCondition(first, "True")
		status["conditions"] = append(jsonmap.List(status, "conditions"), jsonmap.List(withCondition(other, "False"), "conditions")...)
		return other != first && generalResult(status).State != Ready
	}
	if others := filter(done, outweighs); others != nil {
		rows = append(rows, Rule{Conditions: literals(others...), Is: notTrue(), Means: "Working", Exact: true})
	}
	return append(rows, Rule{Conditions: literals(first), Is: literals("True"), Means: "Ready", Exact: true})
}

// rows is nil unless one of the field's words means done.
func (f stateField) rows() (rows []Rule) {
	for _, meaning := range []Meaning{"Failing", "Paused", "Ready"} {
		words := filter(f.words, func(word string) bool { return meaningOf(word) == meaning.State() })
		switch {
		case words != nil:
			rows = append(rows, Rule{Fields: []Path{newPath(f.path)}, Is: literals(words...), Means: meaning, Exact: true})
		case meaning == "Ready":
			return nil
		}
	}
	return rows
}

// start has the words that nothing reads. One word alone is taken for done, and failures go first, so that it hides none.
func (r Reader) start(seen Seen) (rows []Rule) {
	isUnread := func(conditionType string) bool {
		return generalResult(withCondition(conditionType, "True")).State == Unclear
	}
	unread := Rule{Conditions: literals(filter(slices.Concat(seen.conditions, r.Schema.conditionColumns), isUnread)...), Is: literals("True")}
	count := len(unread.Conditions)
	for _, f := range slices.Concat(seen.fields, r.Schema.states) {
		if words := filter(f.words, func(word string) bool { return meaningOf(word) == Unclear }); words != nil {
			unread, count = Rule{Fields: []Path{newPath(f.path)}, Is: literals(words...)}, len(words)
			break
		}
	}
	switch {
	case count == 0 && r.Schema.states != nil && seen.conditions == nil:
		return []Rule{{Fields: []Path{newPath(r.Schema.states[0].path)}, Is: literals("Ready"), Means: "Ready"}}
	case count == 0:
		return conditionRules([]string{"Ready"})
	case count == 1:
		unread.Means = "Ready"
	default:
		unread.Means = "Working"
	}

	if seen.conditions != nil || r.CanHold == nil || r.CanHold([]string{"status", "conditions"}) {
		alarms := Words{newWord("*Failed"), newWord("*Failure"), newWord("*Error"), newWord("Degraded"), newWord("Stalled")}
		rows = append(rows, Rule{Conditions: alarms, Is: literals("True"), Means: "Failing"}, Rule{Conditions: literals("Ready"), Is: notTrue(), Means: "Working"})
	}
	return append(rows, unread)
}

// Config prints the dialect as a config for one kind.
func (s Short) Config(name string, kind Kind) string {
	list := func(words Words) string {
		quoted := make([]string, len(words))
		for i, w := range words {
			quoted[i] = yamlWord(w.source)
		}
		return "[" + strings.Join(quoted, ", ") + "]"
	}
	lines := []string{
		"dialects:",
		"  " + yamlWord(name) + ":",
		fmt.Sprintf("    match: {groups: [%s], kinds: [%s]}", yamlWord(kind.Group), yamlWord(kind.Name)),
		"    rows: # Check what each word means: Ready, Working, Failing, Stalled or Paused.",
	}
	for _, rule := range s.Rules {
		subject := "conditions: " + list(rule.Conditions)
		if len(rule.Fields) > 0 {
			subject = "fields: [" + yamlWord(rule.Fields[0].source) + "]"
		}
		lines = append(lines, fmt.Sprintf("      - {%s, is: %s, means: %s}", subject, list(rule.Is), rule.Means))
	}
	return strings.Join(lines, "\n") + "\n"
}

var bareWord = regexp.MustCompile(`^[A-Za-z][\w.]{3,}$`)

// yamlWord quotes what YAML, or Helm's older YAML, could take for something else.
func yamlWord(word string) string {
	if bareWord.MatchString(word) && !strings.EqualFold(word, "null") {
		return word
	}
	return strconv.QuoteToASCII(word)
}

// Suggest returns a config with the start of a dialect for an unclear object, or "" if the kind has a dialect.
func (r Reader) Suggest(name string, object map[string]any) string {
	var seen Seen
	r.See(&seen, object)
	short := r.Short(seen)
	if short.Unknown == "" || seen.Unclear == 0 {
		return ""
	}
	return short.Config(name, r.Kind)
}
