package health

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/statute-dev/statute/internal/fieldpath"
)

// The names by which the general dialect means fields that it finds by their own names.
const (
	headlineFields = "HEADLINES"
	stateFields    = "STATES"
	countFields    = "COUNTS"
)

// field is one value in a status.
type field struct {
	path string
	// value is what a rule compares, and shown what a message has.
	value, shown string
}

// found has the fields that those names stand for.
type found struct{ headlines, states, counts []field }

func (f found) named(name string) (fields []field, isName bool) {
	switch name {
	case headlineFields:
		return f.headlines, true
	case stateFields:
		return f.states, true
	case countFields:
		return f.counts, true
	}
	return nil, false
}

// NamePattern matches each key of a status that is read because of its name.
const NamePattern = `(?i)phase|state|status|health|ready|available|updated|replicas|progress|desired`

func isStateWord(key string) bool {
	return key == "phase" || key == "state" || key == "status" || key == "health"
}

func isHeadline(path fieldpath.Path) bool {
	switch path.String() {
	case "status.health.status", "status.currentState", "status.currentStatus", "status.overallStatus", "status.clusterState", "status.clusterStatus",
		"status.provisioningState":
		return true
	}
	return len(path) == 2 && isStateWord(path[1])
}

// isState is true for status.certificateStatus and status.job.state. What was, or is wished for, says nothing about now.
func isState(path fieldpath.Path) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(path[1], prefix) }
	hasSuffix := func(suffix string) bool { return strings.HasSuffix(path[1], suffix) }
	switch {
	case slices.ContainsFunc([]string{"last", "previous", "desired", "target", "requested", "expected"}, hasPrefix):
		return false
	case len(path) == 3:
		return isStateWord(path[2])
	}
	return slices.ContainsFunc([]string{"Phase", "State", "Status", "Health"}, hasSuffix)
}

var (
	fraction     = regexp.MustCompile(`^(\d{1,9}) ?/ ?(\d{1,9})$`)
	fractionName = regexp.MustCompile(`(?i)ready|replicas|available|health|progress|status`)
)

// findFields looks two levels down.
func (s Schema) findFields(object map[string]any) (f found) {
	status, _ := object["status"].(map[string]any)
	for key, value := range status {
		if text, isText := value.(string); isText {
			f.addText(s, fieldpath.Path{"status", key}, text)
		}
		inner, _ := value.(map[string]any)
		for innerKey, innerValue := range inner {
			if text, isText := innerValue.(string); isText {
				f.addText(s, fieldpath.Path{"status", key, innerKey}, text)
			}
		}
		if count, isNumber := numberOf(value); isNumber {
			f.addCount(object, key, count)
		}
	}
	if f.counts == nil {
		// Controllers leave out a count of 0.
		for _, key := range s.counts {
			f.addCount(object, key, 0)
		}
	}
	for _, fields := range [][]field{f.headlines, f.states, f.counts} {
		slices.SortFunc(fields, func(a, b field) int { return strings.Compare(a.path, b.path) })
	}
	return f
}

func (f *found) addText(s Schema, path fieldpath.Path, text string) {
	if text == "" {
		return
	}
	if strings.Contains(text, "/") && fractionName.MatchString(path[len(path)-1]) {
		if parts := fraction.FindStringSubmatch(text); parts != nil {
			count, _ := strconv.ParseFloat(parts[1], 64)
			wanted, _ := strconv.ParseFloat(parts[2], 64)
			f.counts = append(f.counts, countOf(path.String(), count, wanted))
			return
		}
	}
	switch name := path.String(); {
	case isHeadline(path) || slices.Contains(s.headlineColumns, name):
		f.headlines = append(f.headlines, field{name, text, text})
	case isState(path) || slices.Contains(s.stateColumns, name):
		f.states = append(f.states, field{name, text, text})
	}
}

func (f *found) addCount(object map[string]any, key string, count float64) {
	for _, bound := range boundsOf(key) {
		// A 0 in status may only mean that the controller has yet to count.
		if wanted, isGiven := numberOf(bound.Get(object)); isGiven && (wanted > 0 || bound[0] == "spec") {
			f.counts = append(f.counts, countOf("status."+key, count, wanted))
			return
		}
	}
}

// boundsOf lists the fields that may say what a count such as readyReplicas should reach. It is nil for any other key.
func boundsOf(key string) []fieldpath.Path {
	if key == "numberReady" || key == "updatedNumberScheduled" {
		return []fieldpath.Path{{"status", "desiredNumberScheduled"}}
	}
	for _, prefix := range []string{"ready", "available", "updated"} {
		if noun, hasPrefix := strings.CutPrefix(key, prefix); hasPrefix && strings.HasSuffix(noun, "s") {
			plain := strings.ToLower(noun[:1]) + noun[1:]
			return []fieldpath.Path{{"spec", plain}, {"status", "desired" + noun}, {"status", plain}}
		}
	}
	return nil
}

func countOf(path string, count, wanted float64) field {
	f := field{path: path, value: "Complete", shown: textOf(count) + " of " + textOf(wanted)}
	if count < wanted {
		f.value = "Short"
	}
	return f
}
