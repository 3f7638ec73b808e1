// Package check says what a check is, and what it may read.
package check

import (
	"reflect"
	"strings"

	"github.com/statute-dev/statute/internal/cel"
)

// Check is one thing that can be wrong. It knows neither its mode nor other checks.
type Check struct {
	// Name is RULE/WORD.
	Name string
	// Summary says in one sentence what is wrong.
	Summary string
	// Severity is the most that its findings can have.
	Severity Severity
	MadeBy   Judges

	// Message says what was seen, and Remedy the way out. Both may have {path}, and a Fault's {details}.
	Message, Remedy string

	Finds Reading[Fault]
	// FindsCEL is Finds for a write, and empty if CEL cannot tell.
	FindsCEL cel.Expr
	// SendsCEL, if it is given, takes the place of FindsCEL in a fail-open filter. It may match more.
	SendsCEL cel.Expr
	// AdvisoryCEL is true if every fault found is Advisory.
	AdvisoryCEL cel.Expr
	// Waiver is the exception that a Waived fault is logged under, and WaivedCEL is true if they are.
	Waiver    string
	WaivedCEL cel.Expr
	// MessageCEL is for built-in policies. Without it they give Summary and Remedy.
	MessageCEL cel.Expr
	// Facts are those that only this check needs.
	Facts cel.Facts
}

// Judges is a set of the parts of Statute that make checks.
type Judges uint8

// The judges.
const (
	Webhook Judges = 1 << iota
	Lint
	Scan
	Conform
	Doctor
)

// Names lists the judges.
func (j Judges) Names() []string {
	var names []string
	for i, name := range []string{"webhook", "lint", "scan", "conform", "doctor"} {
		if j&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// Rule is the start of the check's name.
func (c Check) Rule() string {
	rule, _, _ := strings.Cut(c.Name, "/")
	return rule
}

// Facts is what a rule has read about one write, schema or object. Each rule has types of its own.
type Facts any

// Reading is a function over one type of facts. It gives nothing for any other.
type Reading[Result any] struct {
	// Reads is that type.
	Reads reflect.Type
	run   func(Facts) []Result
}

// In makes the test of a check, or the assignments of an edit.
func In[F Facts, Result any](read func(F) []Result) Reading[Result] {
	return Reading[Result]{Reads: reflect.TypeFor[F](), run: func(facts Facts) []Result {
		if typed, ok := facts.(F); ok {
			return read(typed)
		}
		return nil
	}}
}

// Fault is one place at which a check finds something.
type Fault struct {
	Path    string
	Details Details
	// Private takes the place of some Details for a reader who may see other objects.
	Private Details
	// Advisory keeps this fault from denying, and Hint from changing an exit status.
	Advisory, Hint bool
	Waived         bool
	// Pending marks a state of a stored object that is only a fault if it lasts.
	// Its text changes whenever the controller makes progress.
	Pending string
}

// Details fill the placeholders of a message.
type Details map[string]string

// If returns the fault if it applies.
func If(applies bool, fault Fault) []Fault {
	if !applies {
		return nil
	}
	return []Fault{fault}
}
