package check

import (
	"github.com/statute-dev/statute/internal/cel"
	"github.com/statute-dev/statute/internal/fieldpath"
	"github.com/statute-dev/statute/internal/jsonmap"
)

// Edit is one way in which a rule changes a write.
type Edit struct {
	Rule  string
	Makes Reading[Assignment]
	// OnCEL, if it is given, reads options alone and says whether they ask for the edit.
	OnCEL cel.Expr
	// SendsCEL matches at least the writes that it changes.
	SendsCEL cel.Expr
	// Facts are those that only this edit needs.
	Facts cel.Facts
}

// Assignment sets a map key, or removes it if Value is nil.
type Assignment struct {
	At    fieldpath.Pointer
	Value any
}

// Make returns the edit's assignments.
func (e Edit) Make(facts Facts) []Assignment { return e.Makes.run(facts) }

// KeepManagedFields takes back the API server's note of a write in
// managedFields, which alone would make the write a change.
func KeepManagedFields(c Request) []Assignment {
	path := fieldpath.Path{"metadata", "managedFields"}
	stored := path.Get(c.Old)
	if jsonmap.Equal(path.Get(c.Object), stored) {
		return nil
	}
	return []Assignment{{At: fieldpath.At(path...), Value: stored}}
}
