// Package rule says what a rule of admission is made of. F is what a rule reads from one request.
package rule

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/check"
)

// Check is one thing that can be wrong with a request. It knows neither its mode nor other checks.
type Check[F any] struct {
	// Name is RULE/WORD, and Summary says in one sentence what is wrong.
	Name, Summary string
	// Denies is false for a check that only warns, also in Enforce.
	Denies bool
	// Message says what was seen, and Remedy the way out. Both may have {path}, and a Violation's {details}.
	Message, Remedy string
	Finds           func(F) []Violation
	CEL             CheckCEL
}

// CheckCEL is the same check for the API server.
type CheckCEL struct {
	// Finds is empty if CEL cannot tell.
	Finds cel.Expr
	// Sends, if it is given, takes the place of Finds in a fail-open match condition. It may match more.
	Sends cel.Expr
	// Advisory is true if every violation is.
	Advisory cel.Expr
	// Waived is true if every violation has the Waiver.
	Waiver string
	Waived cel.Expr
	// Message is for built-in policies. Without it they give Summary and Remedy.
	Message cel.Expr
	// Facts are those that only this check needs.
	Facts cel.Facts
}

// Violation is one place at which a check finds something.
type Violation struct {
	Path    string
	Details Details
	// Private takes the place of some Details for a reader who may see other objects.
	Private Details
	// Advisory keeps this one from denying.
	Advisory bool
	// Waiver names the exception that the object itself has asked for, if it has.
	Waiver string
}

// Details fill the placeholders of a message.
type Details map[string]string

// If returns the violation if it applies.
func If(applies bool, v Violation) []Violation {
	if !applies {
		return nil
	}
	return []Violation{v}
}

// MaxRepeats is how often one check is reported for one object, which can have thousands of conditions.
const MaxRepeats = 20

// heaviest cuts a long list, and sees to it that advisory violations do not crowd out one that denies.
func heaviest(all []Violation) []Violation {
	if len(all) <= MaxRepeats {
		return all
	}
	if at := slices.IndexFunc(all[MaxRepeats:], func(v Violation) bool { return !v.Advisory }); at >= 0 {
		all[MaxRepeats-1] = all[MaxRepeats+at]
	}
	return all[:MaxRepeats]
}

// Finding puts a violation into words.
func (c Check[F]) Finding(v Violation) check.Finding {
	f := check.Finding{Check: c.Name, Path: v.Path, Severity: check.Warning, Exception: v.Waiver, PublicMessage: c.message(v, nil)}
	f.Message = f.PublicMessage
	if v.Private != nil {
		f.Message = c.message(v, v.Private)
	}
	if c.Denies && !v.Advisory {
		f.Severity = check.Error
	}
	return f
}

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

// message fills each placeholder once, so that braces in an object's text stay as they are.
func (c Check[F]) message(v Violation, private Details) string {
	return placeholder.ReplaceAllStringFunc(c.Message+"; "+c.Remedy, func(name string) string {
		key := strings.Trim(name, "{}")
		if key == "path" {
			return v.Path
		}
		return cmp.Or(private[key], v.Details[key])
	})
}
