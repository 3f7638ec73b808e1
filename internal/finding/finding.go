// Package finding is what lint and scan report, and how it is printed.
package finding

import (
	"fmt"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/internal/sequence"
	"github.com/statute-dev/statute/internal/terminal"
	"github.com/statute-dev/statute/policies"
)

// Finding is a remark, with the object that it is about.
type Finding struct {
	Check     string            `json:"check"`
	Severity  policies.Severity `json:"severity"`
	Kind      string            `json:"kind"`
	Namespace string            `json:"namespace,omitempty"`
	Name      string            `json:"name"`
	Version   string            `json:"version"`
	Path      string            `json:"path"`
	Message   string            `json:"message"`
	// Resource is set by scan, and File and Line by lint.
	Resource string `json:"resource,omitempty"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitempty"`
}

// With returns the finding that a remark makes about f's object.
func (f Finding) With(r policies.Remark) Finding {
	f.Check, f.Severity, f.Path, f.Message = r.Check, r.Severity, r.Path, r.Message
	if r.Version != "" {
		f.Version = r.Version
	}
	return f
}

// Counts is false for a hint, which does not change the exit status.
func (f Finding) Counts() bool { return f.Severity != policies.SeverityHint }

// Subject names the object.
func (f Finding) Subject() string {
	subject := f.Kind + " " + Name(types.NamespacedName{Namespace: f.Namespace, Name: f.Name})
	if f.Kind == "CustomResourceDefinition" {
		subject += " " + f.Version
	}
	return strings.TrimSpace(subject)
}

// WriteText writes one line, in the form that editors jump to.
func (f Finding) WriteText(w io.Writer) error {
	place := ""
	if f.File != "" {
		place = fmt.Sprintf("%s:%d: ", f.File, f.Line)
	}
	_, err := fmt.Fprintln(w, terminal.Line(fmt.Sprintf("%s%s: %s: %s: %s", place, f.Severity, f.Subject(), f.Check, f.Message)))
	return err
}

// Name is namespace/name, or the name alone.
func Name(key types.NamespacedName) string { return strings.TrimPrefix(key.String(), "/") }

// OfCycle describes a cycle of dependencies that are listed at path.
func OfCycle(cycle sequence.Cycle, path string, name func(item int) string) policies.Remark {
	if len(cycle) == 1 {
		return policies.Remark{
			Check: "depends-on/self", Severity: policies.SeverityError, Path: path,
			Message: path + " names this object, which would wait for itself for ever; remove that entry",
		}
	}
	return policies.Remark{
		Check: "depends-on/cycle", Severity: policies.SeverityWarning, Path: path,
		Message: fmt.Sprintf("%s is part of the cycle %s, in which nothing becomes ready; remove one of its edges", path, cycle.Path(name)),
	}
}
