package doctor

import (
	"cmp"
	"context"
	"io"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/statute-dev/statute/cmd/statute/internal/terminal"
	"github.com/statute-dev/statute/internal/check"
	"github.com/statute-dev/statute/internal/config"
)

// Run is Examine and the hints, for a caller that has not listed the CRDs.
func (d Doctor) Run(ctx context.Context) (Result, error) {
	// What the tests need of a CRD does not depend on the parsed.
	describer, _ := config.Parse([]byte("{}"))
	crds, unlisted := d.Client.CRDs(ctx, describer)
	if unlisted != nil && !apierrors.IsForbidden(unlisted) {
		return Result{}, unlisted
	}
	result, err := d.Examine(ctx, crds)
	result.Findings = append(result.Findings, missingRetrofits(cmp.Or(result.Config, d.Given.Config, describer), crds)...)
	if parsed := cmp.Or(d.Given.Config, result.Config); unlisted != nil {
		result.Findings = append(result.Findings, untested("the policies and the retrofit are not tested: "+unlisted.Error()))
	} else if parsed != nil {
		hints := d.Hints(parsed, crds)
		result.Findings = append(result.Findings, hints...)
		if hints == nil {
			result.Passed = append(result.Passed, "each policy fits something in the cluster, and no exception is about to end")
		}
	}
	return result, err
}

// missingRetrofits finds the CRDs that were applied while Statute was down.
func missingRetrofits(config *config.Config, crds []config.Resource) (findings []check.Finding) {
	for _, crd := range crds {
		if all := config.Resource(crd.CRD).Retrofit().CheckApplied(); all != nil {
			all[0].Message = crd.Name() + ": " + all[0].Message
			findings = append(findings, all[0])
		}
	}
	return findings
}

// HasProblem is false if there are only hints.
func (r Result) HasProblem() bool {
	return slices.ContainsFunc(r.Findings, func(f check.Finding) bool { return f.Severity != check.Hint })
}

// Write prints a line for each thing that was tested, or in JSON for each finding.
func (r Result) Write(w io.Writer, asJSON bool) error {
	type problem struct {
		Check    string         `json:"check"`
		Severity check.Severity `json:"severity"`
		Message  string         `json:"message"`
	}
	var problems []problem
	var out strings.Builder
	for _, line := range r.Passed {
		out.WriteString("✔ " + terminal.Line(line) + "\n")
	}
	for _, line := range r.Notes {
		out.WriteString("! " + terminal.Line(line) + "\n")
	}
	for _, f := range r.Findings {
		problems = append(problems, problem{f.Check, f.Severity, f.Message})
		mark := "✗ "
		if f.Severity == check.Hint {
			mark = "! "
		}
		out.WriteString(mark + terminal.Line(f.Check+": "+f.Message) + "\n")
	}
	if asJSON {
		return terminal.JSONLines(w, problems)
	}
	_, err := io.WriteString(w, out.String())
	return err
}
