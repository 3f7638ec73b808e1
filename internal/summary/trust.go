package summary

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/statute-dev/statute/health"
	"github.com/statute-dev/statute/internal/text"
)

// Trust says which readers a version cannot mislead.
type Trust struct {
	// OnCreate is true if kstatus waits for a new object's first status.
	OnCreate bool
	// OnUpdate is true if kstatus waits for the status of a new generation.
	OnUpdate bool
	// KubectlWait is true if `kubectl wait` does.
	KubectlWait bool
}

// Full reports whether no reader is misled.
func (t Trust) Full() bool { return t.OnCreate && t.OnUpdate && t.KubectlWait }

// Unfilled lists the slots that a controller was seen to leave empty.
type Unfilled struct{ Top, Conditions bool }

// Trust judges the author's schema with some parts of the retrofit.
func (v Version) Trust(added Mark, unfilled Unfilled) Trust {
	if !v.StatusSubresource {
		return Trust{}
	}
	filled := func(l List) bool { return l.Own && l.Slot.DeclaredInteger && !unfilled.Conditions }
	// The stamp copies from the conditions, so a slot that was added is as good as theirs.
	onUpdate := v.OwnsTop() && v.Top.DeclaredInteger && !unfilled.Top || added.Slot && slices.ContainsFunc(v.Lists, filled) || added.Assume
	return Trust{
		OnCreate:    added.Placeholder || added.Waiting || v.Retrofit.Added.InDefault() == nil && health.KstatusOf(v.Initial, 1) == kstatus.InProgressStatus,
		OnUpdate:    onUpdate,
		KubectlWait: onUpdate || slices.ContainsFunc(v.Lists, func(l List) bool { return l.IsMain() && filled(l) }),
	}
}

// DefaultAdvice says how its author can make a new object look unfinished, in a way that the API server takes.
func (v Version) DefaultAdvice() string {
	r := v.Retrofit
	fields := GenerationField + ": 0"
	for _, name := range r.RequiredLists {
		fields += ", " + text.Plain(name) + ": []"
	}
	advice := "default status to {" + fields + "}"
	if r.HasDefault {
		advice = "add {" + fields + "} to the default of status"
	}
	if obstacle := cmp.Or(r.NoZero, r.NoDefault); obstacle != "" {
		advice += ", which the schema must first allow (" + obstacle + ")"
	}
	return advice
}

var readyType = regexp.MustCompile(`["']Ready["']`)

func reportsByReady(status schema, columns []apiextensionsv1.CustomResourceColumnDefinition) *bool {
	list, declared := status.Properties[ConditionsField]
	var types []apiextensionsv1.JSON
	if list.Items != nil && list.Items.Schema != nil {
		types = list.Items.Schema.Properties["type"].Enum
	}
	switch {
	case !declared && !preserves(status), len(types) > 0 && !slices.ContainsFunc(types, func(t apiextensionsv1.JSON) bool { return readyType.Match(t.Raw) }):
		return new(false)
	case len(types) > 0, status.Default != nil && readyType.Match(status.Default.Raw) && anyConditions.Match(status.Default.Raw):
		return new(true)
	}
	for _, column := range columns {
		if strings.HasPrefix(column.JSONPath, ".status.conditions") && readyType.MatchString(column.JSONPath) {
			return new(true)
		}
	}
	return nil
}
