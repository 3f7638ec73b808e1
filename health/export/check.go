// Package export prints one kind's dialect as a health check: in CEL for Flux, and in Lua for Argo CD.
package export

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/summary"
)

// Check is a kind's short dialect, with what its schema says about generations.
type Check struct {
	health.Dialect
	// Reader reads by that dialect alone.
	Reader health.Reader
	// Conditions is "conditions", or the list of status whose items have them, such as "parents". It is empty if there are none.
	Conditions string
	// HasParents is true if those items count only while spec.parentRefs names them.
	HasParents bool
	// InStatus and InConditions say where the controller sets observedGeneration.
	InStatus, InConditions bool
	// IsText reports whether the schema declares a field as a string.
	IsText func(fieldpath.Path) bool
}

func (c Check) isNested() bool { return c.Conditions != "" && c.Conditions != "conditions" }

// rules returns those that read nothing of status, and then the others.
func (c Check) rules() (early, late []health.Rule) {
	for _, rule := range c.Rules {
		switch {
		case rule.IsEarly():
			early = append(early, rule)
		case len(rule.Fields) > 0 || c.Conditions != "":
			late = append(late, rule)
		}
	}
	return early, late
}

func (c Check) suspensions() []health.Path {
	return slices.DeleteFunc(health.Suspensions(), func(p health.Path) bool { return !c.Reader.CanHold(p.Steps()) })
}

// readyTypes are the conditions that must be current: those of readyConditions that the rules name, and Ready unless they name only others.
func (c Check) readyTypes() (types []string) {
	isOpen := func(rule health.Rule) bool {
		names, _ := rule.Conditions.Globs()
		return !rule.IsEarly() && (names == nil || !arePlain(names))
	}
	mayHaveReady := c.Otherwise.State().Passes() || slices.ContainsFunc(c.Rules, isOpen)
	for _, name := range c.Reader.ReadyTypes() {
		names := func(rule health.Rule) bool { return len(rule.Conditions) > 0 && rule.Conditions.Match(name) }
		if slices.ContainsFunc(c.Rules, names) || name == "Ready" && mayHaveReady {
			types = append(types, name)
		}
	}
	if types == nil {
		return []string{"Ready"}
	}
	return types
}

// Summary says what the check waits for.
func (c Check) Summary() string {
	var goals []string
	_, late := c.rules()
	for _, rule := range late {
		if goal := describe(rule); rule.Means.State() == health.Ready && !slices.Contains(goals, goal) {
			goals = append(goals, goal)
		}
	}
	summary := "Waits for " + cmp.Or(strings.Join(goals, ", or for "), "a status that reports no failure")

	testsGeneration := func(rule health.Rule) bool { return rule.Below.String() == "metadata.generation" }
	if c.InStatus || c.InConditions || slices.ContainsFunc(late, testsGeneration) {
		return summary + " at the current generation."
	}
	return summary + ". It waits on create and not on update, since the kind gives no generation."
}

// describe is safe in a comment and in a message.
func describe(rule health.Rule) string {
	either := func(words health.Words) string {
		includes, excludes := words.Globs()
		for _, word := range excludes {
			includes = append(includes, "!"+word)
		}
		return strings.Join(includes, "|")
	}
	subject, value := either(rule.Conditions), "="+spelled(either(rule.Is))
	if len(rule.Fields) > 0 {
		subject = rule.Fields[0].String()
	}
	if !rule.Below.IsZero() {
		value = " below " + rule.Below.String()
	}
	quoted := strconv.QuoteToASCII(subject + value)
	return quoted[1 : len(quoted)-1]
}

// spelled writes a condition's status as Kubernetes does.
func spelled(word string) string {
	return cmp.Or(map[string]string{"true": "True", "false": "False"}[word], word)
}

var (
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	keyword    = regexp.MustCompile(`^(and|as|break|const|continue|do|else|elseif|end|false|for|function|goto|if|import|in|let|local|loop|namespace|` +
		`nil|not|null|or|package|repeat|return|then|true|until|var|void|while)$`)
	plainWord = regexp.MustCompile(`^[ -)+->@-~]+$`)
)

func isName(key string) bool { return identifier.MatchString(key) && !keyword.MatchString(key) }

// arePlain is false if some word is a glob, or not ASCII.
func arePlain(words []string) bool {
	return !slices.ContainsFunc(words, func(word string) bool { return !plainWord.MatchString(word) })
}

// cutList splits a path at its first list or map of any keys. The step is empty if it has none.
func cutList(path fieldpath.Path) (before fieldpath.Path, step string, after fieldpath.Path) {
	at := slices.IndexFunc(path, func(step string) bool { return step == fieldpath.Each || step == health.AnyKey })
	if at < 0 {
		return path, "", nil
	}
	return path[:at], path[at], path[at+1:]
}

func mapped[T, U any](items []T, write func(T) U) []U {
	texts := make([]U, len(items))
	for i, item := range items {
		texts[i] = write(item)
	}
	return texts
}

// Unset says where a controller was seen to leave observedGeneration empty.
type Unset struct{ InStatus, InConditions bool }

// NewCheck returns that for one version of a CRD. Unless the short dialect knows the kind, the check has no rules.
func NewCheck(v summary.Version, reader health.Reader, short health.Short, unset Unset) Check {
	c := Check{Reader: reader, IsText: func(path fieldpath.Path) bool {
		return v.Fields[path.String()].IsText || path[0] == "metadata" && len(path) > 2
	}}
	if short.Unknown == "" {
		c.Dialect, c.Reader = short.Dialect, reader.By(short.Dialect)
	}

	isInItems := func(l summary.List) bool { return l.Primary && len(l.Path) == 4 && l.Path[2] == fieldpath.Each }
	var list summary.List
	if at := slices.IndexFunc(v.Lists, func(l summary.List) bool { return l.IsMain() || isInItems(l) }); at >= 0 {
		list = v.Lists[at]
		c.Conditions = list.Path[1]
		c.HasParents = isInItems(list) && v.CanHold(fieldpath.Path{"spec", "parentRefs"}) && c.Conditions == "parents"
	}
	if !reader.SkipsGenerations && !reader.Habits.GivesNoGeneration {
		c.InStatus = v.DeclaresObserved() && !unset.InStatus
		c.InConditions = list.Observed.Type == summary.IntegerField && !unset.InConditions
	}
	return c
}
