// Package format has the config's kinds of text. Each carries its pattern, so
// that the config reader and the chart's values schema refuse the same text.
package format

import (
	"strings"
	"time"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/text"
)

const (
	keyName   = `[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?`
	dnsLabel  = `[a-z0-9]([-a-z0-9]*[a-z0-9])?`
	anyLabel  = `[A-Za-z0-9]([-A-Za-z0-9]*[A-Za-z0-9])?`
	labelKey  = `(` + dnsLabel + `(\.` + dnsLabel + `)*/)?` + keyName
	anyKey    = `(` + anyLabel + `(\.` + anyLabel + `)*/)?` + keyName
	pathField = `\.[^.\[\]\s*]+`
)

// LabelKey is the key of a label.
type LabelKey string

// Format gives the pattern and its meaning.
func (LabelKey) Format() (pattern, want string) {
	return `^` + labelKey + `$`, "a label key, such as example.com/id"
}

// OptionalLabelKey is a LabelKey or empty.
type OptionalLabelKey string

// Format gives the pattern and its meaning.
func (OptionalLabelKey) Format() (pattern, want string) {
	return `^(` + labelKey + `)?$`, "a label key, such as example.com/version"
}

// AnnotationKey is the key of an annotation. Its prefix may have capitals.
type AnnotationKey string

// Format gives the pattern and its meaning.
func (AnnotationKey) Format() (pattern, want string) {
	return `^` + anyKey + `$`, "an annotation key, such as example.com/requestedAt"
}

// OptionalAnnotationKey is an AnnotationKey or empty.
type OptionalAnnotationKey string

// Format gives the pattern and its meaning.
func (OptionalAnnotationKey) Format() (pattern, want string) {
	return `^(` + anyKey + `)?$`, "an annotation key, such as example.com/requestedAt"
}

// Group is the exact name of an API group.
type Group string

// Format gives the pattern and its meaning.
func (Group) Format() (pattern, want string) {
	return `^(` + dnsLabel + `(\.` + dnsLabel + `)*)?$`, `an exact API group, such as apps or "" (no globs, no version)`
}

// Plural is the exact name of a resource.
type Plural string

// Format gives the pattern and its meaning.
func (Plural) Format() (pattern, want string) {
	return `^` + dnsLabel + `$`, "an exact plural in lower case, such as configmaps (no globs, no subresource)"
}

// SpecPath is a dotted path under spec.
type SpecPath string

// Format gives the pattern and its meaning.
func (SpecPath) Format() (pattern, want string) {
	return `^spec(` + pathField + `)+$`, "a dotted path under spec without lists, such as spec.rollout.after"
}

// Repair guesses what was meant.
func (p SpecPath) Repair() string { return repairPath("spec", string(p)) }

// Path parses p.
func (p SpecPath) Path() fieldpath.Path { return fieldpath.Parse(string(p)) }

// OptionalStatusPath is a dotted path under status, or empty.
type OptionalStatusPath string

// Format gives the pattern and its meaning.
func (OptionalStatusPath) Format() (pattern, want string) {
	return `^(status(` + pathField + `)+)?$`, "a dotted path under status without lists, such as status.lastHandledReconcileAt"
}

// Repair guesses what was meant.
func (p OptionalStatusPath) Repair() string { return repairPath("status", string(p)) }

// StatusItemPath is a dotted path under status that may pass through lists.
type StatusItemPath string

// Format gives the pattern and its meaning.
func (StatusItemPath) Format() (pattern, want string) {
	return `^status(` + pathField + `(\[\])?)*` + pathField + `$`,
		"a dotted path under status, such as status.lastObservedTime or status.conditions[].lastHeartbeatTime"
}

// Repair guesses what was meant.
func (p StatusItemPath) Repair() string { return repairPath("status", string(p)) }

// Path parses p.
func (p StatusItemPath) Path() fieldpath.Path { return fieldpath.Parse(string(p)) }

// Duration is a span of time in Go's notation.
type Duration string

// Format gives the pattern and its meaning.
func (Duration) Format() (pattern, want string) {
	return `^([0-9]+(\.[0-9]+)?(ms|s|m|h))+$`, "a duration, such as 90s or 5m"
}

// Value is 0 for one that overflows.
func (d Duration) Value() time.Duration {
	value, _ := time.ParseDuration(string(d))
	return value
}

// Positive refuses one that is zero or overflows.
func (d Duration) Positive(field string) *Invalid {
	if d.Value() <= 0 {
		return &Invalid{Field: field, Reason: "must be a duration above zero, such as 5m"}
	}
	return nil
}

// Line is a short text that goes into an answer.
type Line string

// Format gives the pattern and its meaning. The API server drops a warning that has a control character.
func (Line) Format() (pattern, want string) {
	return `^[^\x00-\x1f\x7f-\x9f]{0,200}$`, "one line of at most 200 characters"
}

// Invalid is a problem in some options that no format can express.
type Invalid struct {
	// Field is relative to the options, and empty if the problem is in all of them.
	Field, Reason string
}

// Strings returns the items as plain strings.
func Strings[S ~string](items []S) []string {
	var plain []string
	for _, item := range items {
		plain = append(plain, string(item))
	}
	return plain
}

func repairPath(root, path string) string {
	parts := strings.FieldsFunc(path, func(r rune) bool { return strings.ContainsRune("./$ ", r) })
	if len(parts) > 1 && (text.Distance(parts[0], root) <= 2 || parts[0] == "spec" || parts[0] == "status") {
		parts = parts[1:]
	}
	return root + "." + strings.Join(parts, ".")
}
