package check

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/statute-dev/statute/internal/text"
)

// Severity ranks a finding.
type Severity string

// An error is denied in Enforce. A warning is not, and a hint does not even change an exit status.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
	Hint    Severity = "hint"
)

// Action is what admission does about a finding.
type Action string

// The actions.
const (
	ActionLog  Action = "log"
	ActionWarn Action = "warn"
	ActionDeny Action = "deny"
)

// Finding is a fault as answers, logs, metrics and commands show it. Its JSON is the decision log's.
// Run fills in what the check says, and a policy then decides the rest.
type Finding struct {
	Policy string `json:"policy"`
	Check  string `json:"check"`
	Path   string `json:"path"`
	Action Action `json:"action"`
	// Advisory is true, in any mode, if Enforce would let it pass even without an exception.
	Advisory bool `json:"advisory"`
	// Message may name other objects.
	Message string `json:"message"`
	// Exempt is true if the policy exempts the writer.
	Exempt bool `json:"exempt,omitempty"`
	// Exception names the one that lowered the mode, if one did.
	Exception string `json:"exception,omitempty"`

	// PublicMessage is for whoever may read this one object.
	PublicMessage string   `json:"-"`
	Severity      Severity `json:"-"`
	// Until is the exception's end, and Contact whom the writer should ask.
	Until, Contact string `json:"-"`
	// Version is set for a finding about a CRD's schema.
	Version string `json:"-"`
	// Pending marks a state of a stored object that only counts if it lasts. It changes whenever the controller makes progress.
	Pending string `json:"-"`
}

// Blocks reports whether the finding is denied, or would be in Enforce.
func (f Finding) Blocks() bool { return !f.Advisory && !f.Exempt && f.Exception == "" }

// Public returns the finding as an answer may have it.
func (f Finding) Public() Finding {
	f.Message = f.PublicMessage
	return f
}

// Text is the finding in one line.
func (f Finding) Text() string {
	message := f.Message
	switch {
	case f.Blocks() && f.Action != ActionDeny:
		message = WouldDeny + message
	case f.Exception != "" && !f.Advisory:
		message = Excuse(f.Exception, f.Until) + message
	}
	return text.Defuse(f.Check + ": " + message + " (policy " + text.Plain(f.Policy) + ")")
}

// WouldDeny opens the warning of a finding that only the mode lets pass.
const WouldDeny = "would be denied in Enforce: "

// Excuse opens the warning of a finding that only an exception lets pass.
func Excuse(exception, until string) string {
	return text.Defuse("allowed by the exception " + text.Plain(exception) + strings.TrimSuffix(" until "+until, " until ") + ": ")
}

// ContactLine ends an answer.
func ContactLine(contact string) string { return "contact: " + text.Defuse(contact) }

// maxRepeats is how often one check is reported for one object, which can have thousands of conditions.
const maxRepeats = 20

// Run makes those of the checks that the judge makes and that read these facts.
func Run(checks []Check, judge Judges, facts Facts) []Finding {
	var findings []Finding
	for i := range checks {
		if c := &checks[i]; c.MadeBy&judge != 0 {
			for _, fault := range heaviest(c.Finds.run(facts)) {
				findings = append(findings, c.finding(fault))
			}
		}
	}
	return findings
}

// heaviest cuts a long list, and sees to it that advisory faults do not crowd out one that denies.
func heaviest(faults []Fault) []Fault {
	if len(faults) <= maxRepeats {
		return faults
	}
	if at := slices.IndexFunc(faults[maxRepeats:], func(f Fault) bool { return !f.Advisory }); at >= 0 {
		faults[maxRepeats-1] = faults[maxRepeats+at]
	}
	return faults[:maxRepeats]
}

func (c *Check) finding(fault Fault) Finding {
	f := Finding{Check: c.Name, Path: fault.Path, Severity: c.Severity, Pending: fault.Pending}
	f.PublicMessage = c.message(fault, nil)
	f.Message = f.PublicMessage
	if fault.Private != nil {
		f.Message = c.message(fault, fault.Private)
	}
	if fault.Hint {
		f.Severity = Hint
	} else if fault.Advisory && c.Severity == Error {
		f.Severity = Warning
	}
	if fault.Waived {
		f.Exception = c.Waiver
	}
	return f
}

var placeholder = regexp.MustCompile(`\{[a-z]+\}`)

// message fills each placeholder once, so that braces in an object's text stay as they are.
func (c *Check) message(fault Fault, private Details) string {
	return placeholder.ReplaceAllStringFunc(c.Message+"; "+c.Remedy, func(name string) string {
		key := strings.Trim(name, "{}")
		if key == "path" {
			return fault.Path
		}
		return cmp.Or(private[key], fault.Details[key])
	})
}

// InVersion returns the finding as one about a version of a CRD's schema.
func (f Finding) InVersion(name string) Finding {
	f.Version = name
	return f
}

// AsHint returns the finding as one that changes no exit status.
func (f Finding) AsHint() Finding {
	f.Severity = Hint
	return f
}
