package health

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/text"
)

// Path leads to a field, such as status.volumes[].state or metadata.annotations[example.com/paused].
type Path struct {
	source string
	steps  fieldpath.Path
}

var pathStep = regexp.MustCompile(`\[[^\]]*\]|[^.\[\]]+`)

func newPath(source string) Path {
	p := Path{source: source}
	for _, step := range pathStep.FindAllString(source, -1) {
		if step != fieldpath.Each && step[0] == '[' {
			step = step[1 : len(step)-1]
		}
		p.steps = append(p.steps, step)
	}
	return p
}

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// Format gives the pattern and its meaning.
func (Path) Format() (pattern, want string) {
	const key = `\.[^.\[\]\s*]+|\[[^\[\]\s*]*[^\[\]\s*0-9][^\[\]\s*]*\]`
	return `^(metadata|spec|status)(` + key + `)(` + key + `|\[\])*$`,
		"a path under status, spec or metadata, such as status.phase, status.volumes[].state or metadata.annotations[example.com/paused]"
}

// Repair guesses what was meant.
func (p Path) Repair() string {
	steps := strings.FieldsFunc(p.source, func(r rune) bool { return strings.ContainsRune("./$ ", r) })
	if len(steps) < 2 {
		return "status." + strings.Join(steps, "")
	}
	steps[0] = text.Nearest(steps[0], []string{"status", "spec", "metadata"})
	return strings.Join(steps, ".")
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (p *Path) UnmarshalText(source []byte) error {
	*p = newPath(string(source))
	return nil
}

// MarshalText implements encoding.TextMarshaler.
func (p Path) MarshalText() ([]byte, error) { return []byte(p.source), nil }

// IsZero is true for a path that was not given.
func (p Path) IsZero() bool { return p.steps == nil }

func (p Path) String() string { return p.source }

// Steps start with metadata, spec or status.
func (p Path) Steps() fieldpath.Path { return p.steps }

// AnyKey is the catalogue's step for each value of a map.
const AnyKey = "*"

func isEach(step string) bool { return step == fieldpath.Each || step == AnyKey }

func (p Path) hasList() bool { return slices.ContainsFunc(p.steps, isEach) }

func (p Path) inStatus() bool { return p.steps[0] != "spec" && p.steps[0] != "metadata" }

// find returns the first value at the end of some steps that is one of the words.
func find(value any, steps fieldpath.Path, words Words) string {
	each := slices.IndexFunc(steps, isEach)
	if each < 0 {
		if found := textOf(steps.Get(value)); found != "" && words.match(strings.ToLower(found)) {
			return found
		}
		return ""
	}
	items, _ := steps[:each].Get(value).([]any)
	if fields, isMap := steps[:each].Get(value).(map[string]any); isMap && steps[each] == AnyKey {
		for _, key := range slices.Sorted(maps.Keys(fields)) {
			items = append(items, fields[key])
		}
	}
	for _, item := range items {
		if found := find(item, steps[each+1:], words); found != "" {
			return found
		}
	}
	return ""
}
