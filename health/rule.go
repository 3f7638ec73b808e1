package health

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// read returns the controller's words if the rule applies.
func (r *Rule) read(s *status) (message string, applies bool) {
	message, applies = r.readSubject(s)
	if !applies || slices.ContainsFunc(r.Unless, s.meets) || slices.ContainsFunc(r.When, s.fails) {
		return "", false
	}
	return message, true
}

func (s *status) meets(g Guard) bool {
	if len(g.Is) == 0 {
		return g.Field.steps.Get(s.object) != nil
	}
	return find(s.object, g.Field.steps, g.Is) != ""
}

func (s *status) fails(g Guard) bool { return !s.meets(g) }

func (r *Rule) readSubject(s *status) (message string, applies bool) {
	if len(r.Conditions) > 0 {
		for i := range s.conditions {
			if r.matches(&s.conditions[i]) {
				return cmp.Or(textOf(r.Message.steps.Get(s.object)), s.conditions[i].message()), true
			}
		}
		return "", false
	}
	for _, path := range r.Fields {
		if f, matches := r.fieldAt(path, s); matches {
			said := textOf(r.Message.steps.Get(s.object))
			if r.Message.IsZero() && path.inStatus() {
				said = textOf(usualMessage().Get(s.object))
			}
			return strings.TrimSuffix(f.path+" is "+f.shown+": "+said, ": "), true
		}
	}
	return "", false
}

func (r *Rule) matches(c *condition) bool {
	return r.Is.match(c.status) && r.Conditions.match(c.kind) && (len(r.Reasons) == 0 || r.Reasons.match(c.reason))
}

func (r *Rule) fieldAt(path Path, s *status) (f field, matches bool) {
	if fields, isName := s.named(path.source); isName {
		for _, f := range fields {
			if r.Is.match(strings.ToLower(f.value)) {
				return f, true
			}
		}
		return field{}, false
	}
	if r.Below.IsZero() {
		value := find(s.object, path.steps, r.Is)
		return field{path.source, value, value}, value != ""
	}
	bound, hasBound := leadingNumber(r.Below.steps.Get(s.object))
	count, hasCount := leadingNumber(path.steps.Get(s.object))
	if !hasBound || !hasCount && r.IfPresent || count >= bound {
		return field{}, false
	}
	return countOf(path.source, count, bound), true
}

// leadingNumber also takes the 2 of "2/3", and of "2-5f9c".
func leadingNumber(value any) (float64, bool) {
	text, isText := value.(string)
	if !isText {
		return numberOf(value)
	}
	text, _, _ = strings.Cut(text, "/")
	text, _, _ = strings.Cut(text, "-")
	number, err := strconv.ParseUint(text, 10, 63)
	return float64(number), err == nil
}
