package check

import (
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Edit is one way in which a rule changes a write.
type Edit struct {
	Rule  string
	Makes Reading[jsonmap.Assignment]
	// OnCEL, if it is given, reads options alone and says whether they ask for the edit.
	OnCEL cel.Expr
	// SendsCEL matches at least the writes that it changes.
	SendsCEL cel.Expr
	// Everywhere is true if it also applies in the namespaces that the config leaves out, and so needs a webhook of its own.
	Everywhere bool
	// Facts are those that only this edit needs.
	Facts cel.Facts
}

// Make returns the edit's assignments.
func (e Edit) Make(facts Facts) []jsonmap.Assignment { return e.Makes.run(facts) }
