package export

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/fieldpath"
)

// script collects the lines of one.
type script struct {
	Check
	lua
	// paused is Argo CD's word for that state.
	paused string
	lines  []string
}

func (s *script) add(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

// String starts with the comment and the functions that the script calls.
func (s *script) String(comment string) string {
	body := strings.Join(s.lines, "\n")
	head := []string{"-- " + comment, "local status = obj.status or {}"}
	if strings.Contains(body, "is(") {
		head = append(head, luaIs)
	}
	if strings.Contains(body, "some(") {
		head = append(head, luaSome)
	}
	return strings.Join(head, "\n") + "\n" + body + "\n"
}

// NeedsOpenLibs reports whether a script calls Lua's string library.
func NeedsOpenLibs(script string) bool { return strings.Contains(script, "string.") }

// ArgoCD returns a health check. paused is Healthy or Suspended, which holds a sync wave for ever.
func (c Check) ArgoCD(paused string) string {
	s := &script{Check: c, lua: lua{c.IsText}, paused: paused}
	early, late := c.rules()
	for _, rule := range early {
		s.add("if %s then return %s end", s.and(fieldTest(s, rule), guardTest(s, rule)), s.health(rule.Means, luaString(describe(rule))))
	}
	if c.WhenEmpty != "" {
		s.add(`if next(status) == nil then return {status = "Healthy"} end`)
	}

	s.add("local waiting = %s", s.health("Working", `"Waiting for the controller"`))
	for _, field := range c.suspensions() {
		s.add("if %s == true then waiting = %s end", luaValue(field.Steps()), s.health("Paused", luaString(field.String()+" is true")))
	}
	isStale, isBehind := s.readGenerations()
	s.add("if %s then return waiting end", s.or("next(status) == nil", isStale))

	for _, rule := range late {
		s.addRule(rule, isBehind)
	}
	s.addOtherwise(late, isBehind)
	return s.String(c.Summary())
}

// Guard returns one of Argo CD's own scripts behind a test of the generation. It is empty if the kind gives none.
func (c Check) Guard(theirs string) string {
	if !c.InStatus && !c.InConditions {
		return ""
	}
	s := &script{Check: c, lua: lua{c.IsText}}
	early, _ := c.rules()
	exempt := mapped(early, func(rule health.Rule) string { return s.and(fieldTest(s, rule), guardTest(s, rule)) })
	for _, field := range c.suspensions() {
		exempt = append(exempt, luaValue(field.Steps())+" == true")
	}
	if exempt != nil {
		s.add("if %s then return theirs() end", s.or(exempt...))
	}
	isStale, isBehind := s.readGenerations()
	s.add("local waiting = %s", s.health("Working", `"The status is about an older generation"`))
	s.add("if %s then return waiting end", isStale)
	s.add("local health = theirs()")
	if isBehind != no {
		s.add(`if %s and health and health.status == "Healthy" then return waiting end`, isBehind)
	}
	s.add("return health")
	return "-- Argo CD's own script.\nlocal function theirs()\n" + strings.TrimRight(theirs, " \t\n") + "\nend\n" +
		s.String("Waits while the status is about an older generation.")
}

// readGenerations declares conditions. It returns the tests that the whole status is old, and that what says ready is.
func (s *script) readGenerations() (isStale, isBehind string) {
	all := "status.conditions or {}"
	isLagging := no
	if s.InStatus || s.InConditions {
		s.add("local generation = obj.metadata.generation")
	}
	if s.InStatus {
		s.add(`local observed = tonumber(status.observedGeneration or "")`)
		isLagging = "observed and observed ~= generation"
	}
	if s.isNested() {
		all = s.gatherNested()
	}
	if !s.InConditions {
		if slices.ContainsFunc(s.Rules, func(rule health.Rule) bool { return len(rule.Fields) == 0 }) {
			s.add("local conditions = %s", all)
		}
		return isLagging, no
	}

	isLeftOver := "at > 0 and at ~= generation"
	if s.InStatus {
		isLeftOver += " and observed ~= generation"
	}
	isReady := s.or(mapped(s.readyTypes(), func(name string) string { return "c.type == " + luaString(name) })...)
	s.add(`local conditions, old, current, behind = {}, %s, false, false
for _, c in ipairs(%s) do
  local at = c.observedGeneration or 0
  if %s then
    old, behind = true, behind or %s
  else
    current = current or at == generation
    table.insert(conditions, c)
  end
end`, isLagging, all, isLeftOver, isReady)
	return "old and not current", "behind"
}

// gatherNested returns the name of a list with the conditions of each item that counts.
func (s *script) gatherNested() string {
	isAttached := yes
	if s.HasParents {
		s.add(`local function key(r) return table.concat({r.kind or "Gateway", r.namespace or obj.metadata.namespace or "", r.name, r.sectionName or "", r.port or 0}, "/") end`)
		isAttached = "some((obj.spec or {}).parentRefs, function(r) return key(r) == key(item.parentRef) end)"
	}
	s.add(`local all = {}
for _, item in ipairs(%s or {}) do
  for _, c in ipairs(%s) do table.insert(all, c) end
end`, luaValue(fieldpath.Path{"status", s.Conditions}), s.and(isAttached, "item.conditions or {}"))
	return "all"
}

func (s *script) addRule(rule health.Rule, isBehind string) {
	if len(rule.Fields) > 0 {
		message := luaString(describe(rule))
		if !rule.Message.IsZero() {
			message = luaValue(rule.Message.Steps()) + " or " + message
		} else if s.IsText(fieldpath.Path{"status", "message"}) {
			message = "status.message or " + message
		}
		s.add("if %s then\n  return %s\nend", s.and(fieldTest(s, rule), guardTest(s, rule)), s.outcome(rule.Means, message, isBehind))
		return
	}
	s.add("for _, c in ipairs(conditions) do\n  if %s then return %s end\nend", s.and(conditionTest(s, rule), guardTest(s, rule)), s.outcome(rule.Means, "c.message", isBehind))
}

// addOtherwise shows the message of the condition that the check waits for, if there is one.
func (s *script) addOtherwise(late []health.Rule, isBehind string) {
	otherwise := cmp.Or(s.Otherwise, "Working")
	isGoal := func(rule health.Rule) bool { return len(rule.Fields) == 0 && rule.Means.State() == health.Ready }
	if at := slices.IndexFunc(late, isGoal); at >= 0 && otherwise.State() == health.Working {
		s.add("for _, c in ipairs(conditions) do\n  if %s then return %s end\nend",
			s.matches(fieldpath.Path{"c", "type"}, late[at].Conditions, spelling(late[at].Exact)), s.health(otherwise, "c.message"))
	}
	s.add("return %s", s.outcome(otherwise, "", isBehind))
}

func (s *script) outcome(meaning health.Meaning, message, isBehind string) string {
	if meaning.State() == health.Ready && isBehind != no {
		return isBehind + " and waiting or " + s.health(meaning, message)
	}
	return s.health(meaning, message)
}

func (s *script) health(meaning health.Meaning, message string) string {
	word := "Progressing"
	switch state := meaning.State(); {
	case state == health.Ready:
		word = "Healthy"
	case state == health.Paused:
		word = s.paused
	case state.Fails():
		word = "Degraded"
	}
	return strings.Replace(fmt.Sprintf("{status = %q, message = %s}", word, message), ", message = }", "}", 1)
}
