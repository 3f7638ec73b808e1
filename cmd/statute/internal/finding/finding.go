// Package finding is how the commands print a finding, with the object that it is about.
package finding

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/check"
)

// Subject is the object that a finding is about.
type Subject struct {
	APIVersion, Kind, Version string
	Namespace, Name           string
	UID                       types.UID
	// Resource is set by scan, and File and Line by lint and conform.
	Resource, File string
	Line           int
}

// Located is a finding with its subject.
type Located struct {
	check.Finding
	About Subject
}

// OfCRD is the subject of the findings about a CRD.
func OfCRD(name string) Subject {
	return Subject{APIVersion: "apiextensions.k8s.io/v1", Kind: "CustomResourceDefinition", Name: name}
}

// Of returns a stored object of the same kind.
func (s Subject) Of(o metav1.Object) Subject {
	s.Namespace, s.Name, s.UID = o.GetNamespace(), o.GetName(), o.GetUID()
	return s
}

// With locates a finding.
func (s Subject) With(f check.Finding) Located {
	s.Version = cmp.Or(f.Version, s.Version)
	return Located{f, s}
}

func (s Subject) String() string {
	subject := s.Kind + " " + Name(s.Namespace, s.Name)
	if s.Kind == "CustomResourceDefinition" {
		subject += " " + s.Version
	}
	return strings.TrimSpace(subject)
}

// Counts is false for a hint, which does not change the exit status.
func (f Located) Counts() bool { return f.Severity != check.Hint }

// Write writes one line: JSON, or text in the form that editors jump to.
func (f Located) Write(w io.Writer, asJSON bool) error {
	s := f.About
	if asJSON {
		return terminal.JSON(w).Encode(struct {
			Check     string         `json:"check"`
			Severity  check.Severity `json:"severity"`
			Kind      string         `json:"kind"`
			Namespace string         `json:"namespace,omitempty"`
			Name      string         `json:"name"`
			Version   string         `json:"version"`
			Path      string         `json:"path"`
			Message   string         `json:"message"`
			Exception string         `json:"exception,omitempty"`
			Resource  string         `json:"resource,omitempty"`
			File      string         `json:"file,omitempty"`
			Line      int            `json:"line,omitempty"`
		}{f.Check, f.Severity, s.Kind, s.Namespace, s.Name, s.Version, f.Path, f.Message, f.Exception, s.Resource, s.File, s.Line})
	}
	text := fmt.Sprintf("%s: %s: %s: %s", f.Severity, s, f.Check, f.Message)
	if s.File != "" {
		text = fmt.Sprintf("%s:%d: %s", s.File, s.Line, text)
	}
	if f.Exception != "" {
		text += " (exception " + f.Exception + ")"
	}
	_, err := fmt.Fprintln(w, terminal.Line(text))
	return err
}

// Name is namespace/name, or the name alone.
func Name(namespace, name string) string { return strings.TrimPrefix(namespace+"/"+name, "/") }
