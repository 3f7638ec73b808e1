package rules

import (
	"reflect"
	"slices"

	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/policies/childidentity"
	"github.com/statute-dev/statute/policies/conditions"
	"github.com/statute-dev/statute/policies/dependson"
	"github.com/statute-dev/statute/policies/observedgeneration"
	"github.com/statute-dev/statute/policies/reconcilerequest"
	"github.com/statute-dev/statute/policies/rules/retrofitting"
	"github.com/statute-dev/statute/policies/spectrigger"
	"github.com/statute-dev/statute/policies/statuschurn"
)

// Set is a policy's rules, in the order of their edits. A pointer is off unless present.
type Set struct {
	ReconcileRequest   reconcilerequest.Options   `json:"reconcileRequest"`
	SpecTrigger        spectrigger.Options        `json:"specTrigger"`
	ChildIdentity      childidentity.Options      `json:"childIdentity"`
	ObservedGeneration observedgeneration.Options `json:"observedGeneration"`
	Retrofit           *retrofitting.Options      `json:"retrofit,omitempty"`
	Conditions         *conditions.Options        `json:"conditions,omitempty"`
	StatusChurn        *statuschurn.Options       `json:"statusChurn,omitempty"`
	DependsOn          *dependson.Options         `json:"dependsOn,omitempty"`
}

// Enabled returns the rules that are switched on.
func (s *Set) Enabled() []check.Options {
	var enabled []check.Options
	for _, field := range reflect.ValueOf(s).Elem().Fields() {
		if field.Kind() != reflect.Pointer {
			field = field.Addr()
		}
		if options := field.Interface().(check.Options); !field.IsNil() && options.Limit() != check.Disabled {
			enabled = append(enabled, options)
		}
	}
	return enabled
}

// Implied returns the rules that the config does not mention, and whose checks
// the commands make all the same. They are capped, since nothing would be denied.
func (s *Set) Implied() []check.Options {
	var implied []check.Options
	capped := check.Limited{Mode: check.Ceiling(check.Warn)}
	if s.Conditions == nil {
		implied = append(implied, &conditions.Options{Limited: capped})
	}
	if s.StatusChurn == nil {
		var churn statuschurn.Options
		churn.Default()
		implied = append(implied, &churn)
	}
	if s.DependsOn == nil {
		edges := s.Edges()
		edges.Limited = capped
		implied = append(implied, edges)
	}
	return implied
}

// Edges returns the options by which to read dependencies, also if the rule is off.
func (s *Set) Edges() *dependson.Options {
	if s.DependsOn != nil {
		return s.DependsOn
	}
	var defaults dependson.Options
	defaults.Default()
	return &defaults
}

// Compare orders the names of rules as a Set does.
func Compare(a, b string) int {
	var order []string
	for field := range reflect.TypeFor[Set]().Fields() {
		if field.Type.Kind() == reflect.Pointer {
			field.Type = field.Type.Elem()
		}
		order = append(order, reflect.New(field.Type).Interface().(check.Options).Name())
	}
	return slices.Index(order, a) - slices.Index(order, b)
}
