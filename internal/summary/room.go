package summary

import (
	"cmp"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/utils/ptr"

	"github.com/statute-dev/statute/internal/injected"
	"github.com/statute-dev/statute/internal/text"
)

// ConditionsField is the name of the list that kstatus reads.
const ConditionsField = "conditions"

// Room is what the author's status.conditions leaves for the injected condition.
type Room struct {
	// Exists is false if the list would have to be added.
	Exists bool
	// ByType is true if it is a map list, in which each type has an owner of its own.
	ByType bool
	// Obstacle says why the condition would be refused, or lose its type, status or reason.
	Obstacle string
	// These hold for all versions, since what is stored through one is written back through another.
	MaxItems, MaxMessage int64
	LeftOut              []string
}

var anyConditions = regexp.MustCompile(`\bconditions\b`)

func roomIn(root, status schema) Room {
	list, declared := status.Properties[ConditionsField]
	room := Room{Exists: declared || preserves(status), MaxItems: ptr.Deref(list.MaxItems, math.MaxInt64), MaxMessage: 1024}
	room.ByType = ptr.Deref(list.XListType, "") == "map" && slices.Equal(list.XListMapKeys, []string{"type"})
	switch {
	case anyRule(status, anyConditions) || anyRule(root, anyConditions) || slices.ContainsFunc(junctors(status), mentions(ConditionsField)):
		room.Obstacle = "a validation rule mentions conditions"
	case !declared && preserves(status), list.Type == "" && preserves(list):
		room.Obstacle = wholeObstacle(root, status)
	case !declared:
		room.Obstacle = fieldObstacle(root, status)
	case list.Items == nil || list.Items.Schema == nil || !holdsConditions(ConditionsField, itemOf(list)):
		room.Obstacle = "status.conditions is not a list of objects"
	case hasRules(list) || hasRules(itemOf(list)) || ptr.Deref(list.MinItems, 0) > 1 || room.MaxItems < 1:
		room.Obstacle = "status.conditions has validation rules"
	default:
		room.Obstacle = cmp.Or(room.fit(itemOf(list)), wholeObstacle(root, status))
	}
	return room
}

// fit leaves out the fields that readers can do without, and returns the obstacle to any other.
func (room *Room) fit(item schema) string {
	values := injected.Values()
	for _, name := range item.Required {
		if _, filled := values[name]; !filled && item.Properties[name].Default == nil {
			return "each condition needs " + text.Plain(name)
		}
	}
	message := item.Properties["message"]
	room.MaxMessage = min(room.MaxMessage, ptr.Deref(message.MaxLength, math.MaxInt64))
	for _, name := range slices.Sorted(maps.Keys(values)) {
		field, declared := item.Properties[name]
		refuses := func(value string) bool { return !takes(field, value) }
		fits := declared && !slices.ContainsFunc(values[name], refuses) || !declared && preserves(item)
		if name == "message" {
			fits = fits && field.Pattern == "" && field.Format == "" && len(field.Enum) == 0 && room.MaxMessage > 0
		}
		switch {
		case fits:
		case (name == "message" || name == "lastTransitionTime") && !slices.Contains(item.Required, name):
			room.LeftOut = append(room.LeftOut, name)
		case declared:
			return "a condition's " + name + " cannot be " + strconv.Quote(values[name][0])
		default:
			return "a condition has no " + name
		}
	}
	return ""
}

// takes is false where it is not sure.
func takes(field schema, value string) bool {
	matches, err := regexp.MatchString(field.Pattern, value)
	listed := func(choice apiextensionsv1.JSON) bool { return string(choice.Raw) == strconv.Quote(value) }
	length := int64(len(value))
	return (field.Type == "string" || field.Type == "") && (field.Format == "" || field.Format == "date-time" && value == injected.Time) &&
		err == nil && matches && len(field.XValidations)+len(junctors(field)) == 0 && (len(field.Enum) == 0 || slices.ContainsFunc(field.Enum, listed)) &&
		ptr.Deref(field.MinLength, 0) <= length && length <= ptr.Deref(field.MaxLength, length)
}

func hasRules(s schema) bool {
	return len(s.XValidations)+len(s.Enum)+len(junctors(s)) > 0 || s.MaxProperties != nil || ptr.Deref(s.MinProperties, 0) > 3
}

// narrow keeps what another version has room for too.
func (room *Room) narrow(other Room) {
	room.MaxItems = min(room.MaxItems, other.MaxItems)
	room.MaxMessage = min(room.MaxMessage, other.MaxMessage)
	room.LeftOut = slices.Compact(slices.Sorted(slices.Values(slices.Concat(room.LeftOut, other.LeftOut))))
}
