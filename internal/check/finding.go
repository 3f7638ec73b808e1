// Package check has what the checks of admission and of the commands share: requests, findings and modes.
package check

import (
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

// Finding is what a check has found, as answers, logs, metrics and commands show it. Its JSON is the decision log's.
// The check says what is wrong, and a policy then decides the rest.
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
